package dev.bergwatch.analysis.quality;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.analysis.feed.Findings;
import dev.bergwatch.analysis.feed.Findings.Finding;
import dev.bergwatch.analysis.quality.Verdict.Outcome;
import dev.bergwatch.analysis.settings.Spelling;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.model.event.ColumnTotal;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.SnapshotInfo;
import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What one quality rule remembers of one table: enough to say why it cannot be judged, and to say
 * so only once.
 */
public final class CheckedColumn {
  private static final int UNKNOWN = -1;

  /** Writers with and without statistics may take turns. So long without trouble, it was cured. */
  private static final Duration CURED_AFTER = Duration.ofDays(1);

  private final String name;
  private int fieldId = UNKNOWN;

  /** False for a rule that was added while the table was watched, until its schema changes. */
  private boolean schemaSeen;

  /** Why the schema has no column of this name. */
  private @Nullable String absence;

  /** A hash of the reason that was last given, or 0. */
  private long reasonGiven;

  private long unjudgedAtMs;

  public CheckedColumn(String name) {
    this.name = name;
  }

  public String name() {
    return name;
  }

  /** The table's current schema, in Iceberg's JSON form. */
  public void schemaIs(JsonNode schema) {
    Map<String, Integer> ids = new LinkedHashMap<>();
    collect(schema, "", ids);
    schemaSeen = true;
    Integer id = ids.get(name);
    if (id != null) {
      fieldId = id;
      absence = null;
      return;
    }
    absence =
        ids.entrySet().stream()
            .filter(field -> field.getValue() == fieldId)
            .map(field -> renamed(field.getKey()))
            .findAny()
            .orElseGet(
                () ->
                    "the table has no column %s. %s"
                        .formatted(
                            name,
                            Spelling.didYouMean(
                                name,
                                List.copyOf(ids.keySet()),
                                "Correct the rule's column, or exclude the table")));
  }

  /** Judges a commit of new data. */
  public void judge(ColumnCheck check, SnapshotInfo snapshot, Findings findings) {
    ColumnTotal total = absence == null ? check.totalIn(snapshot) : null;
    long timeMs = Instant.parse(snapshot.committedAt()).toEpochMilli();
    if (total == null) {
      unjudged(absence != null ? absence : whyNoTotal(snapshot), timeMs, findings);
      return;
    }
    fieldId = total.id();
    List<Verdict> verdicts = check.judge(snapshot);
    List<Verdict> failed = having(Outcome.FAILED, verdicts);
    List<Verdict> unknown = having(Outcome.UNKNOWN, verdicts);
    if (!failed.isEmpty()) {
      String message = failed.stream().map(Verdict::message).collect(Collectors.joining(" | "));
      findings.happened(
          new Finding(name, message, failed.get(0).expected(), failed.get(0).actual()));
    }
    if (!unknown.isEmpty()) {
      unjudged(unknown.get(0).message(), timeMs, findings);
    } else if (timeMs - unjudgedAtMs > CURED_AFTER.toMillis()) {
      reasonGiven = 0;
    }
  }

  private void unjudged(String why, long timeMs, Findings findings) {
    long reason = Fingerprint.of(why).high();
    if (reason != reasonGiven) {
      findings.cannotJudge(name, "The rule cannot be judged: " + why);
    }
    reasonGiven = reason;
    unjudgedAtMs = timeMs;
  }

  private String whyNoTotal(SnapshotInfo snapshot) {
    List<ColumnTotal> columns = snapshot.columns();
    if (columns == null) {
      return "a commit's manifests were not read. Unless a gap says that they were lost, set watch.files to totals or events";
    }
    return columns.stream()
        .filter(column -> column.id() == fieldId)
        .map(column -> renamed(Objects.toString(column.name())))
        .findAny()
        .orElse(
            "new files have no statistics for %s. %s the table property write.metadata.metrics.column.%s to truncate(16), and write Parquet or ORC"
                .formatted(name, schemaSeen ? "Set" : "If the table has that column, set", name));
  }

  private String renamed(String newName) {
    return "%s was renamed to %s. Change the rule's column".formatted(name, newName);
  }

  private static List<Verdict> having(Outcome outcome, List<Verdict> verdicts) {
    return verdicts.stream().filter(verdict -> verdict.outcome() == outcome).toList();
  }

  /** Through structs only: inside a list or a map, statistics do not count rows. */
  private static void collect(JsonNode struct, String prefix, Map<String, Integer> ids) {
    for (JsonNode field : struct.path("fields")) {
      String path = prefix + field.path("name").asText();
      ids.put(path, field.path("id").asInt());
      collect(field.path("type"), path + ".", ids);
    }
  }

  public static void write(StateWriter out, CheckedColumn column) {
    out.text(column.name).number(column.fieldId).flag(column.schemaSeen);
    out.optionalText(column.absence).number(column.reasonGiven).number(column.unjudgedAtMs);
  }

  public static CheckedColumn read(StateReader in) {
    CheckedColumn column = new CheckedColumn(in.text());
    column.fieldId = in.integer();
    column.schemaSeen = in.flag();
    column.absence = in.optionalText();
    column.reasonGiven = in.number();
    column.unjudgedAtMs = in.number();
    return column;
  }
}
