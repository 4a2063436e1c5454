package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.history.Versions;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.model.digest.VersionRef;
import dev.bergwatch.model.event.EventJson;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The ways that people refer to one of a table's versions, which are given oldest first. */
public record VersionLookup(List<VersionRef> refs) {
  private static final Pattern RELATIVE = Pattern.compile("(?:head|latest)(?:~(\\d{1,9}))?");

  /** {@link Versions#reachable}, with its progress shown. */
  public static Versions reachable(TableHead head, Terminal terminal) {
    return Versions.reachable(
        head, found -> terminal.progress(() -> "Found " + Text.count(found, "version")));
  }

  /** The place of the version that was current then. */
  int at(Instant time) {
    for (int i = refs.size() - 1; i >= 0; i--) {
      if (refs.get(i).lastUpdatedMs() <= time.toEpochMilli()) {
        return i;
      }
    }
    throw CommandFailure.notFound(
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
    List<Integer> named =
        where(ref -> ref.fileName().equals(name) || Versions.label(ref).equals(name));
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
      throw CommandFailure.notFound(
          "'%s' is not one of the table's %s."
              .formatted(given, Text.count(refs.size(), "reachable version")),
          "Give a VERSION that bergwatch history lists, a time, first, head or head~N.");
    }
    return places.get(0);
  }
}
