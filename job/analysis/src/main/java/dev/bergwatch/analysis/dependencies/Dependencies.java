package dev.bergwatch.analysis.dependencies;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.alerts.Cause;
import dev.bergwatch.analysis.feed.TableEnd;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.CommandTaken;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FieldChange;
import dev.bergwatch.model.event.NoData;
import dev.bergwatch.model.event.SchemaChange;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.TableBaseline;
import dev.bergwatch.model.event.TableRenamed;
import dev.bergwatch.model.event.ViewChanged;
import dev.bergwatch.model.event.ViewData;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Keeps the graph of what reads what from the events of all tables and views, and draws the alerts
 * from it. Tables' own alerts pass through it.
 */
public final class Dependencies {
  private final DependencyGraph graph = new DependencyGraph();
  private final CommitInputs commitInputs;
  private final BrokenViews broken;

  /**
   * @param takeover how long a name may be vacant while another table is swapped in
   */
  public Dependencies(
      AlertSettings alerts,
      CommitInputs commitInputs,
      Duration takeover,
      Iterable<Reader> readers,
      Iterable<NameHistory> names) {
    this.commitInputs = commitInputs;
    this.broken = new BrokenViews(alerts, graph, takeover, names);
    readers.forEach(graph::put);
  }

  /**
   * Whether it needs an event of the source.
   *
   * @param views whether they are watched
   */
  public static boolean needs(Event event, boolean views) {
    return switch (event.type()) {
      case TABLE_RENAMED,
          TABLE_DROPPED,
          TABLE_RELEASED,
          COMMAND_TAKEN,
          VIEWS_CURRENT,
          VIEW_DISCOVERED,
          VIEW_CREATED,
          VIEW_CHANGED,
          VIEW_RENAMED,
          VIEW_DROPPED ->
          true;
      case TABLE_DISCOVERED, TABLE_CREATED, SCHEMA_CHANGED -> views;
      case SNAPSHOT_PUBLISHED -> CommitInputs.mayNameAny(event);
      default -> false;
    };
  }

  public List<Reader> readers() {
    return List.copyOf(graph.readers());
  }

  public List<NameHistory> names() {
    return List.copyOf(broken.names());
  }

  /** Takes an event that it {@link #needs}, or a table's alert. A {@link #review} should follow. */
  public void accept(Event encoded, long nowMs, Consumer<Event> out) {
    if (encoded.type().route() == EventType.Route.ALERT) {
      out.accept(Downstream.addTo(encoded, graph));
    } else if (encoded.type() != EventType.TABLE_DISCOVERED || broken.remembers(encoded.key())) {
      ChangeEvent event = encoded.decode();
      follow(encoded.tableId(), event);
      remember(encoded.tableId(), event, nowMs);
      if (event.data() instanceof CommandTaken command && command.describes()) {
        broken.names().stream()
            .flatMap(name -> Stream.ofNullable(name.raised()))
            .forEach(open -> out.accept(Cause.describe(open, event.id())));
      }
    }
  }

  /** Raises and resolves {@code view-broken}. Returns whether it needs another review later. */
  public boolean review(long nowMs, Consumer<Event> out) {
    broken.review(nowMs, true, out);
    return broken.isWaiting();
  }

  /** The input has ended, so nothing is worth waiting for. */
  public void finish(long nowMs, Consumer<Event> out) {
    broken.review(nowMs, false, out);
  }

  private void follow(String id, ChangeEvent event) {
    if (TableEnd.of(event) != null) {
      graph.remove(id);
    } else if (event.data() instanceof ViewData data) {
      graph.put(Reader.ofView(id, event.table(), data.view()));
    } else if (event.data() instanceof SnapshotInfo commit) {
      List<CommitInputs.Entry> named =
          commitInputs.of(commit.operation(), commit.summary(), event.catalog());
      List<String> inputs =
          named.stream()
              .filter(entry -> entry.kind() != CommitInputs.Kind.OTHER_URI)
              .map(entry -> CommitInputs.comparable(entry.text()))
              .toList();
      if (!named.isEmpty() && !graph.get(id).map(Reader::inputs).equals(Optional.of(inputs))) {
        graph.put(Reader.ofTable(id, event.table(), CommitInputs.locationOf(event), inputs));
      }
    } else if (event.type() == EventType.TABLE_RENAMED) {
      graph
          .get(id)
          .ifPresent(
              table ->
                  graph.put(Reader.ofTable(id, event.table(), table.location(), table.inputs())));
    }
  }

  private void remember(String id, ChangeEvent event, long nowMs) {
    ChangeEvent cause = under(event.subject(), event);
    JsonNode viewSchema = event.data() instanceof ViewData data ? data.view().schema() : null;
    switch (event.type()) {
      case VIEWS_CURRENT -> broken.viewsCurrent(event.catalog(), event.time().toEpochMilli());
      case TABLE_DISCOVERED, TABLE_CREATED -> {
        TableBaseline table = event.data(TableBaseline.class);
        broken.touch(id, cause).taken(id, cause, table.schema(), table.schemaChanges(), nowMs);
      }
      case VIEW_DISCOVERED, VIEW_CREATED ->
          broken.touch(id, cause).taken(id, cause, viewSchema, null, nowMs);
      case SCHEMA_CHANGED -> {
        SchemaChange change = event.data(SchemaChange.class);
        broken.touch(id, cause).altered(cause, change.schema(), change.changes(), nowMs);
      }
      case VIEW_CHANGED ->
          broken
              .touch(id, cause)
              .altered(cause, viewSchema, event.data(ViewChanged.class).schemaChanges(), nowMs);
      case TABLE_DROPPED, VIEW_DROPPED ->
          broken.touch(id, cause).left(id, cause, "it was dropped", viewSchema, nowMs);
      case TABLE_RENAMED, VIEW_RENAMED -> {
        ChangeEvent old =
            under(
                requireNonNull(event.renamedFrom()).substring(event.catalog().length() + 1), event);
        broken
            .touch(id, old)
            .left(id, old, "it was renamed to " + event.subject(), viewSchema, nowMs);
        List<FieldChange> changes =
            event.data() instanceof TableRenamed table ? table.schemaChanges() : null;
        broken.touch(id, cause).taken(id, cause, viewSchema, changes, nowMs);
      }
      default -> {}
    }
  }

  /** The event as the cause of an alert about a name, without its data. */
  private static ChangeEvent under(String subject, ChangeEvent event) {
    return new ChangeEvent(
        event.id(),
        event.type(),
        event.catalog(),
        subject,
        event.time(),
        event.tableUuid(),
        event.metadataFile(),
        new NoData());
  }
}
