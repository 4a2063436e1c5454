package dev.bergwatch.connectors.control;

import dev.bergwatch.model.policy.Glob;
import java.time.Duration;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Says why a command cannot be obeyed, in one line with the cause and the fix. */
record CommandChecks(WatchedTables tables, Set<String> rules) {
  static final int MAX_SILENCES = 500;
  static final int MAX_TEXT = 500;
  static final Duration MAX_DURATION = Duration.ofDays(366);

  /** That wait for their tables, as one does for a table that has never been read. */
  static final int MAX_INVENTORIES = 1000;

  @Nullable String againstInventory(
      Command command, WatchedTables.@Nullable Table table, int waiting) {
    if (table == null) {
      return "The job watches no table %s. Name it as catalog.namespace.table, and check watch.include."
          .formatted(shown(command.table()));
    }
    if (!table.hasFileEvents()) {
      return "The job sends no file events for %s. Set watch.files to events for it."
          .formatted(shown(command.table()));
    }
    return waiting < MAX_INVENTORIES
        ? null
        : MAX_INVENTORIES + " inventories are waiting for their tables. Try again later.";
  }

  @Nullable String againstSilence(Command command, int inForce, long nowMs) {
    String glob = command.tables();
    String reason = command.reason();
    Long durationMs = command.durationMs();
    if (glob == null
        || glob.length() > MAX_TEXT
        || tables.catalogs().stream().noneMatch(name -> new Glob(glob).mayMatchUnder(name + "."))) {
      return "%s can match no table. Begin it with a catalog's name: %s."
          .formatted(shown(glob), shown(String.join(", ", new TreeSet<>(tables.catalogs()))));
    }
    if (command.rule() != null && !rules.contains(command.rule())) {
      return "The job has no rule %s that can be silenced. It has %s."
          .formatted(shown(command.rule()), shown(String.join(", ", new TreeSet<>(rules))));
    }
    if (reason == null || reason.isBlank() || reason.length() > MAX_TEXT) {
      return "A silence needs a reason of at most " + MAX_TEXT + " characters.";
    }
    if (durationMs == null || durationMs <= 0 || durationMs > MAX_DURATION.toMillis()) {
      return "A silence lasts for more than no time, and at most %d days."
          .formatted(MAX_DURATION.toDays());
    }
    if (command.sentAtMs() <= nowMs - durationMs) {
      return "The silence was over before the job read it. Send it again, and check the sender's clock.";
    }
    return inForce < MAX_SILENCES
        ? null
        : MAX_SILENCES + " silences are in force, which is the limit. End some.";
  }

  /** A sender's text, fit for one line. */
  static String shown(@Nullable String text) {
    if (text == null || text.isBlank()) {
      return "(none)";
    }
    String cut =
        text.codePointCount(0, text.length()) <= MAX_TEXT
            ? text
            : text.substring(0, text.offsetByCodePoints(0, MAX_TEXT - 1)) + "…";
    return cut.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]+", " ");
  }
}
