package dev.bergwatch.job.inspect;

import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.connectors.tail.MetadataLog;
import dev.bergwatch.job.settings.Values;
import dev.bergwatch.job.terminal.CommandFailure;
import dev.bergwatch.job.terminal.Terminal;
import dev.bergwatch.job.terminal.Text;
import dev.bergwatch.model.digest.VersionRef;
import dev.bergwatch.model.event.EventJson;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The names of a table's metadata versions, oldest first, and the ways that people refer to one.
 *
 * @param warning why there may be older ones that are not listed
 */
public record Versions(List<VersionRef> refs, @Nullable String warning) {
  private static final Pattern RELATIVE = Pattern.compile("(?:head|latest)(?:~(\\d{1,9}))?");

  /** Past the end of the head's log, for as long as files can be read. */
  public static Versions reachable(TableHead head, Terminal terminal) {
    Deque<VersionRef> found = new ArrayDeque<>(List.of(head.version().ref()));
    try {
      MetadataLog log =
          MetadataLog.backTo(
              head,
              older -> {
                found.addFirst(older);
                terminal.progress(() -> "Found " + Text.count(found.size(), "version"));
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
  static Versions logged(TableHead head) {
    Map<String, VersionRef> byName = new LinkedHashMap<>();
    head.version().log().forEach(ref -> byName.putIfAbsent(ref.fileName(), ref));
    byName.remove(head.version().ref().fileName());
    return new Versions(
        Stream.concat(byName.values().stream(), Stream.of(head.version().ref())).toList(), null);
  }

  /** A short name that {@link #find} accepts: {@code 00002-510ba8b6} or {@code v3}. */
  public static String label(VersionRef ref) {
    return ref.fileName()
        .replaceFirst("(\\.gz)?\\.metadata\\.json(\\.gz)?$", "")
        .replaceFirst("(\\p{XDigit}{8})(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}$", "$1");
  }

  /** The place of the version that was current then. */
  int at(Instant time) {
    for (int i = refs.size() - 1; i >= 0; i--) {
      if (refs.get(i).lastUpdatedMs() <= time.toEpochMilli()) {
        return i;
      }
    }
    throw CommandFailure.failed(
        "not_found",
        "No version that can be reached is as old as " + time + ".",
        "The oldest is of " + EventJson.time(refs.get(0).lastUpdatedMs()) + ".");
  }

  /** The place of a version given by file, label, number, time, {@code first} or {@code head~N}. */
  int find(String given) {
    Matcher relative = RELATIVE.matcher(given.toLowerCase(Locale.ROOT));
    if (relative.matches()) {
      int back = relative.group(1) == null ? 0 : Integer.parseInt(relative.group(1));
      return single(given, back < refs.size() ? List.of(refs.size() - 1 - back) : List.of());
    }
    if (given.equalsIgnoreCase("first")) {
      return 0;
    }
    String name = Locations.fileName(given);
    List<Integer> named = where(ref -> ref.fileName().equals(name) || label(ref).equals(name));
    if (named.isEmpty() && name.matches("\\d{1,10}")) {
      Pattern number = Pattern.compile("v?0*" + Long.parseLong(name) + "[-.]");
      return single(given, where(ref -> number.matcher(ref.fileName()).lookingAt()));
    }
    if (named.isEmpty() && given.matches("\\d{4}-\\d\\d-\\d\\d.*|\\d{12,15}")) {
      try {
        return at(Values.time(given));
      } catch (IllegalArgumentException e) {
        throw CommandFailure.usage(
            "'" + given + "': " + e.getMessage() + ".",
            "Times are UTC unless they have an offset.");
      }
    }
    return single(given, named.isEmpty() ? where(ref -> ref.fileName().startsWith(name)) : named);
  }

  private List<Integer> where(Predicate<VersionRef> test) {
    return IntStream.range(0, refs.size()).filter(i -> test.test(refs.get(i))).boxed().toList();
  }

  private int single(String given, List<Integer> places) {
    if (places.size() > 1) {
      throw CommandFailure.usage(
          "%d versions match '%s'.".formatted(places.size(), given), "Give the whole file name.");
    }
    if (places.isEmpty()) {
      throw CommandFailure.failed(
          "not_found",
          "'%s' is not one of the table's %s."
              .formatted(given, Text.count(refs.size(), "reachable version")),
          "Give a VERSION that bergwatch history lists, a time, first, head or head~N.");
    }
    return places.get(0);
  }
}
