package dev.bergwatch.model.digest;

import java.util.AbstractSet;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.Snapshot;
import org.jspecify.annotations.Nullable;

/**
 * The retained snapshots of a table: each one's id, parent and marks. Immutable, and as little as
 * 17 bytes a snapshot, because one is held for every watched table.
 */
public final class Ancestry {
  /** The parent of a root. Some writers use this very number for it. */
  public static final long NO_PARENT = -1;

  /** The parent of a snapshot that names none, yet follows commits that were never seen. */
  public static final long UNSEEN_PARENT = -2;

  public static final Ancestry EMPTY =
      new Ancestry(SortedIds.of(LongStream.empty()), new long[0], new byte[0]);

  /** Mark: the snapshot has been on {@code main}. */
  public static final byte PUBLISHED = 1;

  /** Mark: its files were reported in full, relative to its parent. */
  public static final byte REPORTED = 2;

  /** Mark: it was announced, with its files or a gap. Those of a plain baseline never were. */
  public static final byte ANNOUNCED = 4;

  private final SortedIds ids;
  private final long[] parents;
  private final byte[] marks;

  private Ancestry(SortedIds ids, long[] parents, byte[] marks) {
    this.ids = ids;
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
    List<Node> nodes = unordered.toList();
    SortedIds ids = SortedIds.of(nodes.stream().mapToLong(Node::id));
    long[] parents = new long[ids.size()];
    byte[] marks = new byte[ids.size()];
    for (int i = nodes.size() - 1; i >= 0; i--) {
      Node node = nodes.get(i);
      int index = ids.indexOf(node.id());
      parents[index] = node.parent();
      marks[index] = node.marks();
    }
    return new Ancestry(ids, parents, marks);
  }

  /** In order of id. */
  public Stream<Node> nodes() {
    return IntStream.range(0, size()).mapToObj(i -> new Node(ids.get(i), parents[i], marks[i]));
  }

  public int size() {
    return ids.size();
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
    if (ids.containsAll(other.ids)) {
      return this;
    }
    return ofNodes(Stream.concat(nodes(), other.nodes().filter(node -> !contains(node.id()))));
  }

  /** The ids that the other lacks, in order. */
  public LongStream missingFrom(Ancestry other) {
    return other.ids.containsAll(ids)
        ? LongStream.empty()
        : ids.stream().filter(id -> !other.contains(id));
  }

  /** These snapshots alone, with the marks that they have in the other. */
  public Ancestry withMarksOf(Ancestry other) {
    byte[] copied = new byte[marks.length];
    ids.forEachShared(other.ids, (here, there) -> copied[here] = other.marks[there]);
    return new Ancestry(ids, parents, copied);
  }

  /** Adds a mark to those of the given snapshots that are here. */
  public Ancestry marking(Collection<Long> marked, byte mark) {
    byte[] changed = marks.clone();
    marked.stream().mapToInt(this::indexOf).filter(i -> i >= 0).forEach(i -> changed[i] |= mark);
    return new Ancestry(ids, parents, changed);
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
    return new Ancestry(ids, changed, marks);
  }

  /**
   * The head and its ancestors, newest first. The last may be a parent that is no longer retained.
   * A cycle, which only a broken writer can make, ends the line.
   */
  public Set<Long> lineOf(long head) {
    return new Line(head);
  }

  /** Without an object for each snapshot, since a line may have many thousands. */
  private final class Line extends AbstractSet<Long> {
    private final long[] order;
    private final BitSet members = new BitSet();

    Line(long head) {
      LongStream.Builder line = LongStream.builder();
      long id = head;
      int index = indexOf(id);
      for (; id != NO_PARENT && index >= 0 && !members.get(index); index = indexOf(id)) {
        line.add(id);
        members.set(index);
        id = parents[index];
      }
      if (id != NO_PARENT && index < 0) {
        line.add(id);
      }
      order = line.build().toArray();
    }

    @Override
    public boolean contains(Object other) {
      if (!(other instanceof Long id)) {
        return false;
      }
      int index = indexOf(id);
      return index >= 0 ? members.get(index) : order.length > 0 && order[order.length - 1] == id;
    }

    @Override
    public Iterator<Long> iterator() {
      return Arrays.stream(order).iterator();
    }

    @Override
    public int size() {
      return order.length;
    }
  }

  private int indexOf(long id) {
    return ids.indexOf(id);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Ancestry that
        && Arrays.equals(ids.stream().toArray(), that.ids.stream().toArray())
        && Arrays.equals(parents, that.parents)
        && Arrays.equals(marks, that.marks);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(parents);
  }

  @Override
  public String toString() {
    return size() + " snapshots";
  }
}
