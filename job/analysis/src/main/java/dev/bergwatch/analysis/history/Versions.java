package dev.bergwatch.analysis.history;

import dev.bergwatch.connectors.catalog.TableHead;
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
      return new Versions(log.versions(), null);
    } catch (RuntimeException e) {
      return new Versions(
          List.copyOf(found),
          "Older versions may exist, but cannot be reached: " + Failures.describe(e));
    }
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
