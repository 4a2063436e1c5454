package dev.bergwatch.analysis.maintenance;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.model.event.MaintenanceAction;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What can be set for all tables, for some by glob, or by a table for itself. */
enum Setting {
  ENABLED("true", Values::flag),
  SETTLE("5m", Values::duration),
  MAX_WAIT("1h", Values::duration),
  COOL_DOWN("6h", Values::interval),
  ACTIONS("all", Setting::actions),
  TARGET_FILE_SIZE_BYTES("", Setting::size),
  MIN_INPUT_FILES("5", Setting::count),
  DELETE_FILE_THRESHOLD("50", Setting::count),
  DELETE_RATIO_THRESHOLD("0.3", Setting::ratio),
  MIN_SMALL_MANIFESTS("50", Setting::count),
  MIN_EXPIRED_SNAPSHOTS("1", Setting::count);

  static final String PROPERTY_PREFIX = "bergwatch.maintenance.";

  /** Those that decide when a table is read, and so must be known without reading it. */
  static final List<Setting> TIMING = List.of(ENABLED, SETTLE, MAX_WAIT, COOL_DOWN);

  private static final int LONGEST_TEXT = 200;

  private final String otherwise;

  @SuppressWarnings("ImmutableEnumChecker") // The parsers are static methods.
  private final Function<String, ?> parser;

  Setting(String otherwise, Function<String, ?> parser) {
    this.otherwise = otherwise;
    this.parser = parser;
  }

  String key() {
    return Values.name(this);
  }

  String property() {
    return PROPERTY_PREFIX + key();
  }

  /** Empty if there is no default. */
  String otherwise() {
    return otherwise;
  }

  /**
   * Returns the text if it is a value of this setting.
   *
   * @throws IllegalArgumentException saying what was expected
   */
  String checked(String text) {
    requireNonNull(parser.apply(text.length() > LONGEST_TEXT ? "" : text));
    return text.strip();
  }

  static Set<MaintenanceAction> actions(String text) {
    Set<MaintenanceAction> actions = EnumSet.noneOf(MaintenanceAction.class);
    for (String name : text.split(",", -1)) {
      if (name.strip().equalsIgnoreCase("all")) {
        return EnumSet.allOf(MaintenanceAction.class);
      }
      try {
        actions.add(Values.choice(name.strip(), MaintenanceAction.class));
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException(
            "expected all, or some of "
                + Stream.of(MaintenanceAction.values())
                    .map(MaintenanceAction::procedure)
                    .collect(Collectors.joining(", ")),
            e);
      }
    }
    return actions;
  }

  static long size(String text) {
    long bytes = Values.bytes(text);
    if (bytes < 2 || bytes > 1L << 50) {
      throw new IllegalArgumentException("expected a file size such as 128MB");
    }
    return bytes;
  }

  static int count(String text) {
    if (text.strip().matches("\\d{1,10}")) {
      long count = Long.parseLong(text.strip());
      if (count >= 1 && count <= Integer.MAX_VALUE) {
        return (int) count;
      }
    }
    throw new IllegalArgumentException("expected a whole number from 1 to " + Integer.MAX_VALUE);
  }

  static double ratio(String text) {
    double ratio = text.strip().matches("\\d*\\.?\\d+") ? Double.parseDouble(text) : 0;
    if (ratio <= 0 || ratio > 1) {
      throw new IllegalArgumentException("expected a number above 0 and at most 1, such as 0.3");
    }
    return ratio;
  }
}
