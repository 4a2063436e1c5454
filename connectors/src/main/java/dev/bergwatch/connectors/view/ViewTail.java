package dev.bergwatch.connectors.view;

import static dev.bergwatch.connectors.view.VersionDescriber.QUERY_COLUMNS;
import static java.util.Objects.requireNonNullElse;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.sql.QueryLineage;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.model.digest.DefinitionDiff;
import dev.bergwatch.model.digest.PropertyValue;
import dev.bergwatch.model.digest.SchemaDiff;
import dev.bergwatch.model.digest.SchemaJson;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.ViewChanged;
import dev.bergwatch.model.event.ViewData;
import dev.bergwatch.model.event.ViewInfo;
import dev.bergwatch.model.event.ViewRenamed;
import dev.bergwatch.model.event.ViewResolved;
import dev.bergwatch.model.event.Writer;
import dev.bergwatch.model.policy.Masking;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewVersion;
import org.jspecify.annotations.Nullable;

/**
 * From a view's cursor and its head to the events in between. The job drives it, and so does {@code
 * replay}. It looks up a view's inputs, so it may wait for a catalog. Safe for many threads.
 */
final class ViewTail {
  /** Versions in one step, which holds all their events. */
  private static final int MAX_VERSIONS = 20;

  private static final int FILES_REMEMBERED = 8;

  private final Masking masking;
  private final boolean hidesSql;
  private final InputCatalog inputs;
  private final VersionDescriber describer;
  private final String settingsHash;

  /** Events, and the cursor after the last of them. */
  record Step(ViewCursor cursor, List<Event> events) {}

  ViewTail(ViewSettings settings, Masking masking, Set<String> catalogs, InputCatalog inputs) {
    this.masking = masking;
    this.hidesSql = settings.hideSql() != ViewSettings.SqlMasking.NONE;
    this.inputs = inputs;
    this.describer = new VersionDescriber(settings, catalogs, inputs);
    this.settingsHash =
        Fingerprint.of(
                new TreeMap<>(settings.catalogAliases()),
                new TreeSet<>(catalogs),
                settings.hideSql(),
                settings.maxSqlBytes(),
                masking)
            .toString();
  }

  /** Whether nothing is left to do for a cursor's metadata file. */
  boolean isSettled(String settled) {
    return settled.equals(settingsHash);
  }

  /**
   * A view's first event, and those of the versions after it.
   *
   * @param start null for a view that was created while its catalog was watched
   */
  Step begin(TableName name, ViewMetadata head, @Nullable Start start, long nowMs) {
    ViewLog log = ViewLog.of(head);
    ViewLog.Entry first = log.startOf(requireNonNullElse(start, Start.EARLIEST));
    String id = name.tableId(head.uuid(), 0);
    ViewVersion version = head.version(first.versionId());
    Map<String, PropertyValue> properties = propertiesOf(head, id);
    ViewInfo view =
        describe(
            head,
            version,
            head.location(),
            properties,
            describer.analyze(name.catalog(), head, version));
    ViewCursor cursor =
        new ViewCursor(
            id,
            name,
            head.uuid(),
            head.metadataFileLocation(),
            List.of(),
            "",
            first,
            0,
            start == null ? 0 : nowMs,
            VersionDescriber.definitionOf(head, version, id),
            properties,
            view);
    List<Event> events = new ArrayList<>();
    // A view that was renamed out of the globs can be new a second time.
    EventScope scope =
        cursor.scope(
            first.timeMs(),
            first.label() + "/" + fileOf(head) + (start == null ? " at " + nowMs : ""));
    report(scope, start == null ? EventType.VIEW_CREATED : EventType.VIEW_DISCOVERED, view, events);
    if (start == null && first.versionId() > 1) {
      events.add(
          gap(
              scope,
              Gap.Reason.METADATA_MISSING,
              "The view was first read at version %d, and no longer kept those before."
                  .formatted(first.versionId())));
    }
    return follow(cursor, head, log.after(first).orElseThrow(), 0, false, nowMs, events);
  }

  /** Whether the head is older than the cursor, as a lagging replica's is. */
  boolean isBehind(ViewCursor cursor, ViewMetadata head) {
    return !Objects.equals(head.metadataFileLocation(), cursor.metadataFile())
        && (cursor.files().contains(fileOf(head)) || ViewLog.of(head).endsBefore(cursor.entry()));
  }

  /** A head that {@link #isBehind} is believed. */
  Step advance(ViewCursor cursor, ViewMetadata head, long nowMs) {
    ViewLog log = ViewLog.of(head);
    List<Event> events = new ArrayList<>();
    EventScope noticed = cursor.scope(nowMs, "at " + nowMs);
    int known = cursor.entry().versionId();
    if (isBehind(cursor, head)) {
      events.add(
          gap(
              noticed,
              Gap.Reason.HISTORY_REWRITTEN,
              "The view's pointer moved back, from version %d to %d."
                  .formatted(known, head.currentVersionId())));
      return follow(cursor, head, List.of(log.last()), cursor.epoch() + 1, true, nowMs, events);
    }
    Optional<List<ViewLog.Entry>> later = log.after(cursor.entry());
    if (later.isEmpty()) {
      events.add(
          gap(
              noticed,
              Gap.Reason.METADATA_MISSING,
              "The view no longer keeps version %d, so some between it and version %d may be lost. Raise its version.history.num-entries."
                  .formatted(known, log.entries().get(0).versionId())));
    }
    return follow(
        cursor, head, later.orElse(log.entries()), cursor.epoch(), later.isEmpty(), nowMs, events);
  }

  Step renamed(ViewCursor cursor, TableName to, boolean watched, long nowMs) {
    ViewCursor after = cursor.renamed(to);
    List<Event> events = new ArrayList<>();
    report(
        after.scope(nowMs, "at " + nowMs),
        EventType.VIEW_RENAMED,
        new ViewRenamed(shown(cursor), cursor.name().subject(), watched),
        events);
    return new Step(after, events);
  }

  List<Event> dropped(ViewCursor cursor, long nowMs) {
    List<Event> events = new ArrayList<>();
    report(cursor.scope(nowMs, "at " + nowMs), EventType.VIEW_DROPPED, shown(cursor), events);
    return events;
  }

  Event described(ViewCursor cursor, String commandId, long nowMs) {
    return cursor.scope(nowMs, commandId).event(EventType.VIEW_DESCRIBED, shown(cursor));
  }

  /** With no entries, what else differs is reported at the cursor's own. */
  private Step follow(
      ViewCursor from,
      ViewMetadata head,
      List<ViewLog.Entry> entries,
      int epoch,
      boolean afterGap,
      long nowMs,
      List<Event> events) {
    List<ViewLog.Entry> all = entries.isEmpty() ? List.of(from.entry()) : entries;
    ViewCursor cursor = from;
    for (int i = 0; i < Math.min(all.size(), MAX_VERSIONS); i++) {
      ViewCursor next = moved(cursor, head, all.get(i), epoch, i == all.size() - 1);
      reportChange(cursor, next, afterGap && i == 0, nowMs, events);
      cursor = next;
    }
    return new Step(cursor, events);
  }

  /** Properties and the location have no log, so their net change goes with the last version. */
  private ViewCursor moved(
      ViewCursor cursor, ViewMetadata head, ViewLog.Entry entry, int epoch, boolean last) {
    ViewVersion version = head.version(entry.versionId());
    ViewInfo before = cursor.view();
    String definition = VersionDescriber.definitionOf(head, version, cursor.id());
    Map<String, PropertyValue> properties =
        last ? propertiesOf(head, cursor.id()) : cursor.properties();
    // An input that has vanished must not make a view seem to read less. But the same SQL, given
    // again, is bound anew.
    boolean sameReads =
        definition.equals(cursor.definition())
            && entry.equals(cursor.entry())
            && Objects.equals(properties.get(QUERY_COLUMNS), cursor.properties().get(QUERY_COLUMNS))
            && (cursor.settled().isEmpty() || isSettled(cursor.settled()));
    QueryLineage lineage =
        sameReads
            ? new QueryLineage(
                before.inputs(), before.inputsComplete(), before.reads(), before.columnLineage())
            : describer.analyze(cursor.name().catalog(), head, version);

    Stream<Long> earlier = epoch == cursor.epoch() ? cursor.files().stream() : Stream.empty();
    return new ViewCursor(
        cursor.id(),
        cursor.name(),
        cursor.uuid(),
        head.metadataFileLocation(),
        Stream.concat(Stream.of(fileOf(head)), earlier).distinct().limit(FILES_REMEMBERED).toList(),
        last ? settingsHash : "",
        entry,
        epoch,
        last ? 0 : cursor.historyEndMs(),
        definition,
        properties,
        describe(head, version, last ? head.location() : before.location(), properties, lineage));
  }

  private void reportChange(
      ViewCursor old, ViewCursor now, boolean coalesced, long nowMs, List<Event> events) {
    ViewInfo before = shown(old);
    ViewInfo after = now.view();
    List<PropertyChange> properties =
        DefinitionDiff.properties(old.properties(), now.properties(), old.id());
    boolean logged = !now.entry().equals(old.entry());
    boolean redefined = !now.definition().equals(old.definition());
    boolean relocated = !after.location().equals(before.location());
    // Other settings can correct the inputs, or show the SQL differently.
    boolean restated =
        !after.inputs().equals(before.inputs()) || !after.sql().equals(old.view().sql());
    if (!logged && !redefined && !relocated && !restated && properties.isEmpty()) {
      return;
    }
    ViewChanged change =
        new ViewChanged(
            after,
            before.versionId(),
            before.sql(),
            redefined,
            SchemaDiff.byName(SchemaJson.parse(before.schema()), SchemaJson.parse(after.schema())),
            properties,
            relocated ? before.location() : null,
            coalesced,
            logged && now.entry().timeMs() < old.historyEndMs());
    EventScope scope =
        logged && now.epoch() == old.epoch()
            ? now.scope(now.entry().timeMs(), now.entry().label())
            : now.scope(nowMs, "at " + nowMs);
    if (logged || redefined || restated) {
      report(scope, EventType.VIEW_CHANGED, change, events);
    } else {
      events.add(scope.event(EventType.VIEW_CHANGED, change));
    }
  }

  /** Adds an event, and its signal for lineage. */
  private void report(EventScope scope, EventType type, ViewData data, List<Event> events) {
    List<ViewResolved.Input> read =
        type == EventType.VIEW_DROPPED
            ? List.of()
            : data.view().inputs().stream().map(inputs::lookUp).toList();
    String oldName = data instanceof ViewRenamed renamed ? renamed.oldName() : null;
    events.add(scope.event(type, data));
    events.add(
        scope.event(
            EventType.VIEW_RESOLVED, new ViewResolved(type, oldName, data.view(), read), type));
  }

  private ViewInfo describe(
      ViewMetadata head,
      ViewVersion version,
      String location,
      Map<String, PropertyValue> properties,
      QueryLineage lineage) {
    return describer.describe(
        head,
        version,
        location,
        shown(PropertyValue.shown(properties)),
        Writer.of(masking.summary(version.summary())),
        lineage);
  }

  private ViewInfo shown(ViewCursor cursor) {
    return isSettled(cursor.settled())
        ? cursor.view()
        : describer.shown(cursor.view(), shown(cursor.view().properties()));
  }

  private Map<String, String> shown(Map<String, String> properties) {
    Map<String, String> shown = masking.properties(properties);
    if (hidesSql) {
      shown.replace(QUERY_COLUMNS, Masking.MASK);
    }
    return shown;
  }

  private Map<String, PropertyValue> propertiesOf(ViewMetadata head, String salt) {
    return PropertyValue.ofAll(head.properties(), this::masks, salt);
  }

  private boolean masks(String property) {
    return masking.masks(property) || (hidesSql && property.equals(QUERY_COLUMNS));
  }

  private static Event gap(EventScope scope, Gap.Reason reason, String detail) {
    return scope.event(EventType.GAP_DETECTED, Gap.ofView(reason, detail));
  }

  private static long fileOf(ViewMetadata head) {
    return Fingerprint.of(head.metadataFileLocation()).high();
  }
}
