package dev.bergwatch.analysis.history;

import dev.bergwatch.connectors.catalog.MetadataNames;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableVersion;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.tail.MetadataLog;
import dev.bergwatch.model.digest.VersionRef;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntConsumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names of a table's metadata versions, oldest first.
 *
 * @param warning why there may be older ones that are not listed
 */
public record Versions(List<VersionRef> refs, @Nullable String warning) {

  /** Past the end of the head's log, for as long as files can be read. */
  public static Versions reachable(TableHead head, IntConsumer onFound) {
    Deque<VersionRef> found = new ArrayDeque<>(List.of(head.version().ref()));
    try {
      MetadataLog log =
          MetadataLog.backTo(
              head,
              older -> {
                found.addFirst(older);
                onFound.accept(found.size());
                return false;
              });
      return new Versions(log.versions(), lossBefore(head, log));
    } catch (RuntimeException e) {
      return new Versions(
          List.copyOf(found),
          "Older versions may exist, but cannot be reached: " + Failures.describe(e));
    }
  }

  /** Whether nothing says that the table had a version before this one. */
  static boolean isFirst(TableVersion version) {
    return version.log().isEmpty()
        && !version.followsUnseenCommits()
        && MetadataNames.versionsBefore(version.ref().fileName()) == 0;
  }

  private static @Nullable String lossBefore(TableHead head, MetadataLog log) {
    VersionRef oldest = log.versions().get(0);
    long before = MetadataNames.versionsBefore(oldest.fileName());
    if (before > 1 || (log.rooted() && head.read(oldest).followsUnseenCommits())) {
      return "Earlier history is lost: no log lists the versions before " + label(oldest) + ".";
    }
    // Some writers count from 1.
    return before == 1
        ? "Earlier history may be lost: no log lists a version before " + label(oldest) + "."
        : null;
  }

  /** Those that the head itself lists, which takes no further read. */
  public static Versions logged(TableHead head) {
    Map<String, VersionRef> byName = new LinkedHashMap<>();
    head.version().log().forEach(ref -> byName.putIfAbsent(ref.fileName(), ref));
    byName.remove(head.version().ref().fileName());
    return new Versions(
        Stream.concat(byName.values().stream(), Stream.of(head.version().ref())).toList(), null);
  }

  /** A short name that commands accept: {@code 00002-510ba8b6} or {@code v3}. */
  public static String label(VersionRef ref) {
    return ref.fileName()
        .replaceFirst("(\\.gz)?\\.metadata\\.json(\\.gz)?$", "")
        .replaceFirst("(\\p{XDigit}{8})(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}$", "$1");
  }
}
