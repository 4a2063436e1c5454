package dev.bergwatch.model.digest;

import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * The retained snapshots of a table: each one's id, parent and marks. Immutable, and 17 bytes a
 * snapshot, because one is held for every watched table.
 */
public final class Ancestry {
  /** The parent of a root. Some writers use this very number for it. */
  public static final long NO_PARENT = -1;

  /** The parent of a snapshot that names none, yet follows commits that were never seen. */
  public static final long UNSEEN_PARENT = -2;

  public static final Ancestry EMPTY = new Ancestry(new long[0], new long[0], new byte[0]);

  /** Mark: the snapshot has been on {@code main}. */
  public static final byte PUBLISHED = 1;

  /** Mark: its files were reported in full, relative to its parent. */
  public static final byte REPORTED = 2;

  /** Mark: it was announced, with its files or a gap. Those of a plain baseline never were. */
  public static final byte ANNOUNCED = 4;

  private final long[] sortedIds;
  private final long[] parents;
  private final byte[] marks;

  private Ancestry(long[] sortedIds, long[] parents, byte[] marks) {
    this.sortedIds = sortedIds;
    this.parents = parents;
    this.marks = marks;
  }

  /** One snapshot. */
  public record Node(long id, long parent, byte marks) {}

  static Ancestry of(List<Snapshot> snapshots) {
    return ofNodes(snapshots.stream().map(s -> new Node(s.snapshotId(), parentOf(s), (byte) 0)));
  }

  /** Of several nodes with one id, the first counts. */
  public static Ancestry ofNodes(Stream<Node> unordered) {
    List<Node> nodes = unordered.sorted(Comparator.comparingLong(Node::id)).toList();
    long[] ids = new long[nodes.size()];
    long[] parents = new long[ids.length];
    byte[] marks = new byte[ids.length];
    int size = 0;
    for (Node node : nodes) {
      if (size == 0 || ids[size - 1] != node.id()) {
        ids[size] = node.id();
        parents[size] = node.parent();
        marks[size++] = node.marks();
      }
    }
    return new Ancestry(
        Arrays.copyOf(ids, size), Arrays.copyOf(parents, size), Arrays.copyOf(marks, size));
  }

  /** In order of id. */
  public Stream<Node> nodes() {
    return IntStream.range(0, sortedIds.length)
        .mapToObj(i -> new Node(sortedIds[i], parents[i], marks[i]));
  }

  public int size() {
    return sortedIds.length;
  }

  public boolean contains(long id) {
    return indexOf(id) >= 0;
  }

  public static long parentOf(Snapshot snapshot) {
    Long parent = snapshot.parentId();
    return parent == null ? NO_PARENT : parent;
  }

  /** {@link #NO_PARENT} for a root, and for a snapshot that is not here. */
  public long parentOf(long id) {
    int index = indexOf(id);
    return index < 0 ? NO_PARENT : parents[index];
  }

  public boolean marked(long id, byte mark) {
    int index = indexOf(id);
    return index >= 0 && (marks[index] & mark) != 0;
  }

  /** These snapshots and the other's; where both have one, with this one's marks. */
  public Ancestry union(Ancestry other) {
    if (Arrays.stream(other.sortedIds).allMatch(this::contains)) {
      return this;
    }
    return ofNodes(Stream.concat(nodes(), other.nodes().filter(node -> !contains(node.id()))));
  }

  /** These snapshots alone, with the marks that they have in the other. */
  public Ancestry withMarksOf(Ancestry other) {
    byte[] copied = new byte[marks.length];
    for (int i = 0; i < copied.length; i++) {
      int index = other.indexOf(sortedIds[i]);
      copied[i] = index < 0 ? 0 : other.marks[index];
    }
    return new Ancestry(sortedIds, parents, copied);
  }

  /** Adds a mark to those of the given snapshots that are here. */
  public Ancestry marking(Collection<Long> ids, byte mark) {
    byte[] changed = marks.clone();
    ids.stream().mapToInt(this::indexOf).filter(i -> i >= 0).forEach(i -> changed[i] |= mark);
    return new Ancestry(sortedIds, parents, changed);
  }

  /** Takes a mark off all snapshots. */
  public Ancestry without(byte mark) {
    return ofNodes(
        nodes().map(node -> new Node(node.id(), node.parent(), (byte) (node.marks() & ~mark))));
  }

  /** Gives one of these snapshots another parent. */
  public Ancestry withParent(long id, long parent) {
    long[] changed = parents.clone();
    changed[indexOf(id)] = parent;
    return new Ancestry(sortedIds, changed, marks);
  }

  /**
   * The head and its ancestors, newest first. The last may be a parent that is no longer retained.
   * A cycle, which only a broken writer can make, ends the line.
   */
  public Set<Long> lineOf(long head) {
    Set<Long> line = new LinkedHashSet<>();
    long id = head;
    while (id != NO_PARENT && line.add(id)) {
      id = parentOf(id);
    }
    return line;
  }

  private int indexOf(long id) {
    return Arrays.binarySearch(sortedIds, id);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Ancestry that
        && Arrays.equals(sortedIds, that.sortedIds)
        && Arrays.equals(parents, that.parents)
        && Arrays.equals(marks, that.marks);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(sortedIds);
  }

  @Override
  public String toString() {
    return size() + " snapshots";
  }
}
