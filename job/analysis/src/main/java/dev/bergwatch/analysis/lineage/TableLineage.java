package dev.bergwatch.analysis.lineage;

import dev.bergwatch.analysis.alerts.DataRuleSettings;
import dev.bergwatch.analysis.alerts.DataRuleSettings.QualityRule;
import dev.bergwatch.analysis.feed.TableFeed;
import dev.bergwatch.connectors.kafka.KeyedJson;
import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.model.digest.SnapshotSummaryView;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.RefChange;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.TableBaseline;
import dev.bergwatch.model.event.TableRenamed;
import dev.bergwatch.model.event.ViewResolved;
import io.openlineage.client.OpenLineage.LifecycleStateChangeDatasetFacet.LifecycleStateChange;
import io.openlineage.client.OpenLineage.RunEvent;
import io.openlineage.client.OpenLineageClientUtils;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.iceberg.SnapshotRef;
import org.jspecify.annotations.Nullable;

/**
 * A table's shape and an event in, its next shape and OpenLineage events out. A view needs no
 * state.
 */
public final class TableLineage implements TableFeed<TableShape, KeyedJson> {
  public static final Set<EventType> INPUTS =
      Set.of(
          EventType.TABLE_DISCOVERED,
          EventType.TABLE_CREATED,
          EventType.TABLE_RENAMED,
          EventType.TABLE_DROPPED,
          EventType.TABLE_CHANGED,
          EventType.PROPERTY_CHANGED,
          EventType.SCHEMA_CHANGED,
          EventType.PARTITION_SPEC_CHANGED,
          EventType.SORT_ORDER_CHANGED,
          EventType.SNAPSHOT_PUBLISHED,
          EventType.REF_CHANGED,
          EventType.TABLE_RELEASED,
          EventType.VIEW_RESOLVED);

  private final Catalogs catalogs;
  private final DataRuleSettings rules;
  private final boolean reporting;

  /** One that is not reporting still follows the tables, so that it can be switched on later. */
  public TableLineage(Catalogs catalogs, DataRuleSettings rules, boolean reporting) {
    this.rules = rules;
    this.catalogs = catalogs;
    this.reporting = reporting;
  }

  @Override
  public Set<EventType> inputs() {
    return INPUTS;
  }

  @Override
  public StateCodec<TableShape> codec() {
    return TableShape.CODEC;
  }

  @Override
  public @Nullable TableShape onEvent(
      @Nullable TableShape before,
      Event encoded,
      ChangeEvent event,
      long nowMs,
      Consumer<KeyedJson> out) {

    if (event.data() instanceof ViewResolved view) {
      if (reporting) {
        out.accept(document(encoded, new ViewRunEvent(catalogs, event, view).build()));
      }
      return null;
    }
    TableShape shape =
        event.data() instanceof TableBaseline baseline
            ? TableShape.of(baseline)
            : before == null ? null : before.after(event.data());
    if (shape == null) {
      return null;
    }
    if (reporting) {
      Stream.of(
              runOf(event, Objects.requireNonNullElse(before, shape), shape), checkOf(event, shape))
          .filter(Objects::nonNull)
          .forEach(run -> out.accept(document(encoded, run)));
    }
    return shape;
  }

  private static KeyedJson document(Event cause, RunEvent run) {
    return new KeyedJson(
        cause.key(), OpenLineageClientUtils.toJson(run).getBytes(StandardCharsets.UTF_8));
  }

  /** The job also hands this feed the table's alerts, for the anomalies among them. */
  private @Nullable RunEvent checkOf(ChangeEvent event, TableShape shape) {
    RunEvents runs = new RunEvents(catalogs, event, shape);
    Optional<String> anomalies = rules.anomaliesOf(event.table()).map(each -> each.rule().name());
    if (event.data() instanceof Alert alert) {
      boolean resolved = event.type() == EventType.ALERT_RESOLVED;
      // That it is still learning is no result, and has no figure.
      return anomalies.equals(Optional.of(alert.rule())) && (resolved || alert.after() != null)
          ? runs.ofQuality(QualityFacets.ofAnomaly(alert, resolved), event.time(), event.id())
          : null;
    }
    List<QualityRule> quality = rules.qualityOf(event.table());
    return event.data() instanceof SnapshotInfo snapshot
            && (anomalies.isPresent() || !quality.isEmpty())
            && snapshot.columns() != null
            && new SnapshotSummaryView(snapshot).addsRows()
        ? runs.ofQuality(
            QualityFacets.ofCommit(snapshot, quality),
            Instant.parse(snapshot.committedAt()),
            snapshot.snapshotId())
        : null;
  }

  private @Nullable RunEvent runOf(ChangeEvent event, TableShape before, TableShape shape) {
    RunEvents runs = new RunEvents(catalogs, event, shape);
    CatalogNames catalog = catalogs.named(event.catalog());
    return switch (event.type()) {
      case SNAPSHOT_PUBLISHED -> runs.ofCommit();
      case REF_CHANGED -> {
        // REPLACE TABLE without a query commits no snapshot.
        RefChange ref = event.data(RefChange.class);
        yield ref.name().equals(SnapshotRef.MAIN_BRANCH) && ref.change() == RefChange.Kind.REMOVED
            ? runs.ofDefinition(LifecycleStateChange.TRUNCATE, null)
            : null;
      }
      case TABLE_CREATED -> runs.ofDefinition(LifecycleStateChange.CREATE, null);
      case TABLE_DROPPED -> runs.ofDefinition(LifecycleStateChange.DROP, null);
      case TABLE_RENAMED -> {
        // The name by table, since the name by location is not what changed.
        DatasetName was = catalog.dataset(event.data(TableRenamed.class).oldName(), null);
        yield runs.ofDefinition(LifecycleStateChange.RENAME, was);
      }
      case TABLE_CHANGED, SCHEMA_CHANGED, PARTITION_SPEC_CHANGED, SORT_ORDER_CHANGED -> {
        // A dataset that is named by its location gets another name when it moves.
        DatasetName was = catalog.dataset(event.subject(), before.location());
        yield was.equals(catalog.dataset(event.subject(), shape.location()))
            ? runs.ofDefinition(LifecycleStateChange.ALTER, null)
            : runs.ofDefinition(LifecycleStateChange.RENAME, was);
      }
      default -> null;
    };
  }
}
