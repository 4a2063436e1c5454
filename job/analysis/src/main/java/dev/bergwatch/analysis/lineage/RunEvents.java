package dev.bergwatch.analysis.lineage;

import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.Writer;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineage.DatasetFacetsBuilder;
import io.openlineage.client.OpenLineage.InputDataset;
import io.openlineage.client.OpenLineage.LifecycleStateChangeDatasetFacet.LifecycleStateChange;
import io.openlineage.client.OpenLineage.OutputDataset;
import io.openlineage.client.OpenLineage.RunEvent;
import io.openlineage.client.OpenLineage.RunFacetsBuilder;
import io.openlineage.client.OpenLineage.SymlinksDatasetFacet;
import io.openlineage.client.OpenLineage.TagsRunFacetFields;
import java.net.URI;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Builds OpenLineage events. All are COMPLETE run events with a {@code processing_engine} facet,
 * changes of definition too: DataHub refuses dataset events, and runs whose engine it cannot tell.
 */
final class RunEvents {
  private static final OpenLineage LINEAGE = new OpenLineage(URI.create("urn:bergwatch"));

  private final Catalogs catalogs;

  RunEvents(Catalogs catalogs) {
    this.catalogs = catalogs;
  }

  RunEvent ofCommit(ChangeEvent event, TableShape shape) {
    SnapshotInfo snapshot = event.data(SnapshotInfo.class);
    WriterJob job = WriterJob.of(snapshot, event.table());
    CatalogNames catalog = catalogs.named(event.catalog());

    DatasetFacetsBuilder facets =
        facets(event, shape).version(LINEAGE.newDatasetVersionDatasetFacet(snapshot.snapshotId()));
    lifecycleOf(snapshot)
        .ifPresent(
            change ->
                facets.lifecycleStateChange(
                    LINEAGE.newLifecycleStateChangeDatasetFacet(change, null)));
    DatasetName name = catalog.dataset(event.subject(), shape.location());
    OutputDataset output =
        LINEAGE.newOutputDataset(
            name.namespace(),
            name.name(),
            facets.build(),
            LINEAGE
                .newOutputDatasetOutputFacetsBuilder()
                .outputStatistics(
                    LINEAGE.newOutputStatisticsOutputDatasetFacet(
                        added(snapshot, "records"),
                        added(snapshot, "files-size"),
                        added(snapshot, "data-files")))
                .build());

    Writer writer = snapshot.writer();
    RunFacetsBuilder run = run(job, writer.version()).tags(LINEAGE.newTagsRunFacet(tags(snapshot)));
    WriterJob.shown(writer.queryId())
        .ifPresent(
            query -> run.externalQuery(LINEAGE.newExternalQueryRunFacet(query, job.engine())));
    List<InputDataset> inputs =
        job.writesData()
            ? Inputs.of(snapshot, catalog, catalogs).stream().map(RunEvents::input).toList()
            : List.of();

    // Not from the event's id: a backfill must find the runs that the job has already reported.
    Instant time = Instant.parse(snapshot.committedAt());
    Fingerprint identity =
        Fingerprint.of(
            Objects.requireNonNullElse(event.tableUuid(), shape.location()), snapshot.snapshotId());
    return event(time, identity, run, job, inputs, output);
  }

  /** A table was created, altered, renamed or dropped. */
  RunEvent ofDefinition(
      ChangeEvent event,
      TableShape shape,
      LifecycleStateChange change,
      @Nullable DatasetName previous) {
    WriterJob job = WriterJob.ofDefinition(event.table());
    DatasetName name = catalogs.named(event.catalog()).dataset(event.subject(), shape.location());
    DatasetFacetsBuilder facets =
        facets(event, shape)
            .lifecycleStateChange(
                LINEAGE.newLifecycleStateChangeDatasetFacet(
                    change,
                    previous == null
                        ? null
                        : LINEAGE.newLifecycleStateChangeDatasetFacetPreviousIdentifier(
                            previous.name(), previous.namespace())));
    RunFacetsBuilder run =
        run(job, null)
            .tags(LINEAGE.newTagsRunFacet(List.of(tag("change", event.type().shortName()))));
    Fingerprint identity =
        Fingerprint.of(
            event.tableUuid(),
            shape.location(),
            event.metadataFile(),
            event.time(),
            event.type().shortName(),
            change,
            change == LifecycleStateChange.RENAME ? event.subject() : null);
    return event(
        event.time(),
        identity,
        run,
        job,
        List.of(),
        LINEAGE.newOutputDataset(name.namespace(), name.name(), facets.build(), null));
  }

  private RunEvent event(
      Instant time,
      Fingerprint identity,
      RunFacetsBuilder run,
      WriterJob job,
      List<InputDataset> inputs,
      OutputDataset output) {
    return LINEAGE.newRunEvent(
        time.atZone(ZoneOffset.UTC),
        RunEvent.EventType.COMPLETE,
        LINEAGE.newRun(runId(time, identity), run.build()),
        LINEAGE.newJob(
            catalogs.settings().namespace(),
            job.name(),
            LINEAGE
                .newJobFacetsBuilder()
                .jobType(
                    LINEAGE.newJobTypeJobFacet(
                        job.streaming() ? "STREAMING" : "BATCH",
                        job.engine().toUpperCase(Locale.ROOT),
                        job.kind(),
                        null))
                .build()),
        inputs,
        List.of(output));
  }

  private DatasetFacetsBuilder facets(ChangeEvent event, TableShape shape) {
    CatalogNames catalog = catalogs.named(event.catalog());
    return LINEAGE
        .newDatasetFacetsBuilder()
        .schema(SparkSchema.facet(LINEAGE, EventJson.tree(shape.schema())))
        .catalog(
            LINEAGE
                .newCatalogDatasetFacetBuilder()
                .framework("iceberg")
                .type(catalog.type())
                .name(catalog.name())
                .metadataUri(catalog.uri())
                .warehouseUri(catalog.warehouse())
                .source("bergwatch")
                .build())
        .symlinks(symlinks(catalog.symlinks(event.subject())))
        .storage(LINEAGE.newStorageDatasetFacet("iceberg", shape.fileFormat()))
        .datasetType(LINEAGE.newDatasetTypeDatasetFacet("TABLE", null));
  }

  private static RunFacetsBuilder run(WriterJob job, @Nullable String version) {
    return LINEAGE
        .newRunFacetsBuilder()
        .processing_engine(
            LINEAGE.newProcessingEngineRunFacet(
                WriterJob.shown(version).orElse("unknown"), job.engine(), null));
  }

  private static InputDataset input(Inputs.Input input) {
    return LINEAGE.newInputDataset(
        input.name().namespace(),
        input.name().name(),
        LINEAGE.newDatasetFacetsBuilder().symlinks(symlinks(input.symlinks())).build(),
        null);
  }

  private static @Nullable SymlinksDatasetFacet symlinks(List<DatasetName> names) {
    return names.isEmpty()
        ? null
        : LINEAGE.newSymlinksDatasetFacet(
            names.stream()
                .map(
                    name ->
                        LINEAGE.newSymlinksDatasetFacetIdentifiers(
                            name.namespace(), name.name(), "TABLE"))
                .toList());
  }

  private static List<TagsRunFacetFields> tags(SnapshotInfo snapshot) {
    List<TagsRunFacetFields> tags = new ArrayList<>();
    WriterJob.shown(snapshot.operation()).ifPresent(value -> tags.add(tag("operation", value)));
    WriterJob.shown(snapshot.writer().jobId()).ifPresent(value -> tags.add(tag("job_id", value)));
    WriterJob.shown(snapshot.writer().user()).ifPresent(value -> tags.add(tag("user", value)));
    return tags;
  }

  private static TagsRunFacetFields tag(String key, String value) {
    return LINEAGE.newTagsRunFacetFields(key, value, "ICEBERG");
  }

  /** Whether the commit left nothing of what was there, or replaced whole partitions. */
  private static Optional<LifecycleStateChange> lifecycleOf(SnapshotInfo snapshot) {
    Map<String, String> summary = snapshot.summary();
    String total = summary.get("total-data-files");
    boolean emptied =
        summary.containsKey("deleted-data-files")
            && summary.getOrDefault("added-data-files", "0").equals(total);
    if ("replace".equals(snapshot.operation())
        || !(emptied || "true".equals(summary.get("replace-partitions")))) {
      return Optional.empty();
    }
    return Optional.of(
        "0".equals(total) ? LifecycleStateChange.TRUNCATE : LifecycleStateChange.OVERWRITE);
  }

  /** Iceberg leaves out a counter that is zero; a writer that keeps no totals may leave out any. */
  private static @Nullable Long added(SnapshotInfo snapshot, String what) {
    String count =
        snapshot
            .summary()
            .getOrDefault(
                "added-" + what, snapshot.summary().containsKey("total-" + what) ? "0" : "");
    return count.matches("\\d{1,18}") ? Long.valueOf(count) : null;
  }

  /**
   * A version 7 UUID, as OpenLineage recommends, with the identity where the randomness would be.
   */
  private static UUID runId(Instant time, Fingerprint identity) {
    return new UUID(
        (time.toEpochMilli() << 16) | 0x7000 | (identity.high() & 0xfff),
        (identity.low() >>> 2) | Long.MIN_VALUE);
  }
}
