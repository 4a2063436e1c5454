package dev.bergwatch.analysis.dependencies;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.analysis.alerts.Cause;
import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.connectors.state.StoredEvent;
import dev.bergwatch.model.digest.SchemaDiff;
import dev.bergwatch.model.digest.SchemaJson;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FieldChange;
import dev.bergwatch.model.event.NoData;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.apache.iceberg.types.TypeUtil;
import org.jspecify.annotations.Nullable;

/**
 * What has lately happened under one name: who holds it, and what was lost that a view might read.
 * Views are polled apart from tables, so either's event may come first.
 */
public final class NameHistory {
  public static final StateCodec<NameHistory> CODEC =
      StateCodec.of("history of a name", NameHistory::write, NameHistory::read)
          .caching(name -> name.encoded);

  private static final int MAX_COLUMNS = 1000;

  /** The steps into a list or a map, which SQL does not spell. */
  private static final Pattern CONTAINER_STEP = Pattern.compile("\\.(element|value)(?=\\.)");

  private final AtomicReference<byte @Nullable []> encoded = new AtomicReference<>();

  /** What became of each lost column, by its path in lower case. */
  private final Map<String, String> lostColumns = new LinkedHashMap<>();

  private String holderId;

  /** The last event that took something away, or else the first. It has no data. */
  private ChangeEvent cause;

  /** How its holder left; null while it is there. */
  private @Nullable String departure;

  /** Of a view that has left, for the next holder to be compared with. */
  private @Nullable String lastSchema;

  private long changedMs;
  private @Nullable Event raised;

  /** Goes into event ids: one loss may break views again and again. */
  private int alerts;

  /** What the open alert has told of. */
  private Set<String> told = Set.of();

  NameHistory(String holderId, ChangeEvent cause) {
    this.holderId = holderId;
    this.cause = cause;
  }

  String name() {
    return cause.table();
  }

  Cause cause(Map<String, String> labels) {
    EventScope scope = EventScope.causedBy(holderId, cause);
    return new Cause(
        scope.at(scope.timeMs(), scope.occasion() + "/" + alerts), cause, false, labels);
  }

  @Nullable String departure() {
    return departure;
  }

  Map<String, String> lostColumns() {
    return lostColumns;
  }

  long changedMs() {
    return changedMs;
  }

  @Nullable Event raised() {
    return raised;
  }

  Set<String> told() {
    return told;
  }

  /**
   * @param schema null if the event has none
   * @param changes against the table that held the name before, if the source knows them
   */
  void taken(
      String id,
      ChangeEvent event,
      @Nullable JsonNode schema,
      @Nullable List<FieldChange> changes,
      long nowMs) {
    if (schema == null && changes == null && !id.equals(holderId)) {
      lostColumns.clear(); // Nothing says which columns the newcomer has.
    }
    List<FieldChange> known =
        changes == null && schema != null && lastSchema != null
            ? SchemaDiff.byName(SchemaJson.parse(lastSchema), SchemaJson.parse(schema))
            : requireNonNullElse(changes, List.of());
    holderId = id;
    departure = null;
    lastSchema = null;
    altered(event, schema, known, nowMs);
  }

  void altered(
      ChangeEvent event, @Nullable JsonNode schema, List<FieldChange> changes, long nowMs) {
    for (FieldChange change : changes) {
      String path = change.path();
      switch (change.change()) {
        case DROPPED -> lose(path, "%s was dropped".formatted(path), event);
        case RENAMED -> {
          String old =
              path.substring(0, path.length() - String.valueOf(change.after()).length())
                  + change.before();
          lose(old, "%s was renamed to %s".formatted(old, change.after()), event);
        }
        case ADDED -> lostColumns.remove(inSql(path));
        default -> {}
      }
    }
    if (schema != null && !lostColumns.isEmpty()) {
      TypeUtil.indexNameById(SchemaJson.parse(schema).asStruct())
          .values()
          .forEach(path -> lostColumns.remove(inSql(path)));
    }
    touched(nowMs);
  }

  /** The late word of an earlier holder changes nothing. */
  void left(String id, ChangeEvent event, String how, @Nullable JsonNode schema, long nowMs) {
    if (id.equals(holderId) || departure != null) {
      holderId = id;
      cause = event;
      departure = how;
      lastSchema = schema == null ? null : schema.toString();
      touched(nowMs);
    }
  }

  void alerted(@Nullable Event alert, Set<String> breaks) {
    raised = alert;
    alerts += alert == null ? 0 : 1;
    told = breaks;
    encoded.set(null);
  }

  private void lose(String path, String how, ChangeEvent event) {
    cause = event;
    lostColumns.put(inSql(path), how);
    if (lostColumns.size() > MAX_COLUMNS) {
      lostColumns.remove(lostColumns.keySet().iterator().next());
    }
  }

  private void touched(long nowMs) {
    changedMs = nowMs;
    encoded.set(null);
  }

  private static String inSql(String path) {
    return DependencyGraph.fold(CONTAINER_STEP.matcher(path).replaceAll(""));
  }

  private void write(StateWriter out) {
    out.text(holderId)
        .text(cause.id())
        .constant(cause.type())
        .text(cause.catalog())
        .text(cause.subject());
    out.number(cause.time().toEpochMilli())
        .optionalText(cause.tableUuid())
        .optionalText(cause.metadataFile());
    out.map(lostColumns, StateWriter::text)
        .optionalText(departure)
        .optionalText(lastSchema)
        .number(changedMs);
    out.optional(raised, StoredEvent::write).list(told, StateWriter::text).number(alerts);
  }

  private static NameHistory read(StateReader in) {
    NameHistory name =
        new NameHistory(
            in.text(),
            new ChangeEvent(
                in.text(),
                in.constant(EventType.class),
                in.text(),
                in.text(),
                Instant.ofEpochMilli(in.number()),
                in.optionalText(),
                in.optionalText(),
                new NoData()));
    name.lostColumns.putAll(in.map(StateReader::text));
    name.departure = in.optionalText();
    name.lastSchema = in.optionalText();
    name.changedMs = in.number();
    name.raised = in.optional(StoredEvent::read);
    name.told = Set.copyOf(in.list(StateReader::text));
    name.alerts = in.integer();
    return name;
  }
}
