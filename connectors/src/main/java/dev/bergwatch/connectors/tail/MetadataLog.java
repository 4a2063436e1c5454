package dev.bergwatch.connectors.tail;

import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableVersion;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.model.digest.VersionRef;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The versions that lead to a table's head, in the only order that can be trusted: that of the
 * metadata log. Names, times and sequence numbers give none.
 *
 * @param versions oldest first, ending with the head; their files may be gone
 * @param stoppedAt the version before them, if the walk found what it was looking for
 * @param rooted true if the oldest of them was read and lists nothing before itself
 */
public record MetadataLog(
    List<VersionRef> versions, @Nullable VersionRef stoppedAt, boolean rooted) {

  /** About 25 MB of names. Anything further back counts as lost. */
  private static final int MAX_VERSIONS = 100_000;

  /** Every version that can be reached. */
  public static MetadataLog of(TableHead head) {
    return backTo(head, version -> false);
  }

  /** Walks back from the head, and past the end of its log through the logs of older files. */
  public static MetadataLog backTo(TableHead head, Predicate<VersionRef> stop) {
    Deque<VersionRef> versions = new ArrayDeque<>(List.of(head.version().ref()));
    Set<String> seen = new HashSet<>(Set.of(head.version().ref().fileName()));
    List<VersionRef> log = head.version().log();
    boolean rooted = true;
    while (true) {
      Deque<VersionRef> older = new ArrayDeque<>();
      for (int i = log.size() - 1; i >= 0; i--) {
        VersionRef entry = log.get(i);
        // Some writers list a file in its own log, or twice.
        if (seen.add(entry.fileName())) {
          if (stop.test(entry)) {
            return new MetadataLog(List.copyOf(versions), entry, false);
          }
          versions.addFirst(entry);
          older.addFirst(entry);
        }
      }
      if (older.isEmpty() || versions.size() >= MAX_VERSIONS) {
        return new MetadataLog(List.copyOf(versions), null, rooted && older.isEmpty());
      }
      log = List.of();
      rooted = false;
      for (VersionRef entry : older) {
        Optional<TableVersion> readable = tryRead(head, entry);
        if (readable.isPresent()) {
          log =
              readable.get().log().stream()
                  .takeWhile(earlier -> !seen.contains(earlier.fileName()))
                  .toList();
          rooted = entry.equals(older.getFirst());
          break;
        }
      }
    }
  }

  /** As if the walk had stopped at the newest version before the head that passes the test. */
  MetadataLog after(Predicate<VersionRef> stop) {
    for (int i = versions.size() - 2; i >= 0; i--) {
      if (stop.test(versions.get(i))) {
        return new MetadataLog(versions.subList(i + 1, versions.size()), versions.get(i), false);
      }
    }
    return this;
  }

  /** The head, if no other can be read. */
  TableVersion oldestReadable(TableHead head) {
    for (VersionRef version : versions) {
      Optional<TableVersion> readable = tryRead(head, version);
      if (readable.isPresent()) {
        return readable.get();
      }
    }
    return head.version();
  }

  static boolean listsItself(TableVersion version) {
    return version.log().stream()
        .anyMatch(entry -> entry.fileName().equals(version.ref().fileName()));
  }

  /** Also empty if another version has taken the file's name. */
  static Optional<TableVersion> tryReadSame(TableHead head, VersionRef version) {
    return tryRead(head, version).filter(file -> file.ref().identity() == version.identity());
  }

  /** Empty if the file is gone or corrupt; any other failure is thrown, to be retried. */
  static Optional<TableVersion> tryRead(TableHead head, VersionRef version) {
    try {
      return Optional.of(head.read(version));
    } catch (LostFileException e) {
      return Optional.empty();
    }
  }
}
