package dev.bergwatch.analysis.lineage;

import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.Writer;
import io.openlineage.client.OpenLineage;
import io.openlineage.client.OpenLineage.DatasetFacetsBuilder;
import io.openlineage.client.OpenLineage.InputDataset;
import io.openlineage.client.OpenLineage.InputDatasetInputFacets;
import io.openlineage.client.OpenLineage.LifecycleStateChangeDatasetFacet.LifecycleStateChange;
import io.openlineage.client.OpenLineage.OutputDataset;
import io.openlineage.client.OpenLineage.OutputDatasetOutputFacets;
import io.openlineage.client.OpenLineage.OutputStatisticsOutputDatasetFacet;
import io.openlineage.client.OpenLineage.RunEvent;
import io.openlineage.client.OpenLineage.RunFacetsBuilder;
import io.openlineage.client.OpenLineage.TagsRunFacetFields;
import java.net.URI;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Builds the OpenLineage event for one table event. All are COMPLETE run events with a {@code
 * processing_engine} facet, changes of definition too: DataHub refuses dataset events, and runs
 * whose engine it cannot tell.
 */
record RunEvents(Catalogs catalogs, ChangeEvent event, TableShape shape) {
  static final OpenLineage LINEAGE = new OpenLineage(URI.create("urn:bergwatch"));

  RunEvent ofCommit() {
    SnapshotInfo snapshot = event.data(SnapshotInfo.class);
    WriterJob job = WriterJob.of(snapshot, event.table());
    DatasetFacetsBuilder facets = facets();
    if (catalogs.settings().describeDatasets()) {
      facets.version(LINEAGE.newDatasetVersionDatasetFacet(snapshot.snapshotId()));
    }
    LifecycleStateChange change = lifecycleOf(snapshot);
    if (change != null) {
      facets.lifecycleStateChange(Facets.lifecycle(change, null));
    }
    OutputStatisticsOutputDatasetFacet statistics =
        LINEAGE.newOutputStatisticsOutputDatasetFacet(
            added(snapshot, "records"),
            added(snapshot, "files-size"),
            added(snapshot, "data-files"));
    OutputDataset output =
        output(
            facets,
            LINEAGE.newOutputDatasetOutputFacetsBuilder().outputStatistics(statistics).build());
    Writer writer = snapshot.writer();
    RunFacetsBuilder run =
        Facets.run(job, writer.version()).tags(LINEAGE.newTagsRunFacet(tags(snapshot)));
    WriterJob.shown(writer.queryId())
        .ifPresent(
            query -> run.externalQuery(LINEAGE.newExternalQueryRunFacet(query, job.engine())));
    List<InputDataset> inputs =
        Inputs.of(snapshot, event.catalog(), catalogs).stream()
            .map(read -> input(read.name(), read.symlinks(), null))
            .toList();
    // Not from the event's id: a backfill must find the runs that the job has already reported.
    Instant time = Instant.parse(snapshot.committedAt());
    Fingerprint identity =
        Fingerprint.of(
            Objects.requireNonNullElse(event.tableUuid(), shape.location()), snapshot.snapshotId());
    return runEvent(time, identity, run, job, inputs, List.of(output));
  }

  /** A table was created, altered, emptied, renamed or dropped. */
  RunEvent ofDefinition(LifecycleStateChange change, @Nullable DatasetName previous) {
    WriterJob job = WriterJob.ofDefinition(event.table());
    DatasetFacetsBuilder facets = facets().lifecycleStateChange(Facets.lifecycle(change, previous));
    RunFacetsBuilder run =
        Facets.run(job, null)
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
    return runEvent(event.time(), identity, run, job, List.of(), List.of(output(facets, null)));
  }

  /** A run of its own, as the facets are for inputs, and the writer did not read its output. */
  RunEvent ofQuality(InputDatasetInputFacets results, Instant time, String occasion) {
    WriterJob job = WriterJob.ofQuality(event.table());
    DatasetName name = catalog().dataset(event.subject(), shape.location());
    InputDataset table = input(name, catalog().symlinks(event.subject()), results);
    Fingerprint identity =
        Fingerprint.of(event.tableUuid(), shape.location(), job.kind(), occasion);
    return runEvent(time, identity, Facets.run(job, null), job, List.of(table), List.of());
  }

  private CatalogNames catalog() {
    return catalogs.named(event.catalog());
  }

  private OutputDataset output(
      DatasetFacetsBuilder facets, @Nullable OutputDatasetOutputFacets outputFacets) {
    DatasetName name = catalog().dataset(event.subject(), shape.location());
    return LINEAGE.newOutputDataset(name.namespace(), name.name(), facets.build(), outputFacets);
  }

  private DatasetFacetsBuilder facets() {
    DatasetFacetsBuilder facets =
        Facets.ofDataset(catalogs, event, "TABLE", EventJson.tree(shape.schema()));
    return catalogs.settings().describeDatasets()
        ? facets.storage(LINEAGE.newStorageDatasetFacet("iceberg", shape.fileFormat()))
        : facets;
  }

  private RunEvent runEvent(
      Instant time,
      Fingerprint identity,
      RunFacetsBuilder run,
      WriterJob job,
      List<InputDataset> inputs,
      List<OutputDataset> outputs) {
    return Facets.completed(time, identity, run, Facets.job(catalogs, job, null), inputs, outputs);
  }

  private static InputDataset input(
      DatasetName name, List<DatasetName> symlinks, @Nullable InputDatasetInputFacets inputFacets) {
    return LINEAGE.newInputDataset(
        name.namespace(),
        name.name(),
        LINEAGE.newDatasetFacetsBuilder().symlinks(Facets.symlinks(symlinks)).build(),
        inputFacets);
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
  private static @Nullable LifecycleStateChange lifecycleOf(SnapshotInfo snapshot) {
    SnapshotInfo.DataFiles files = snapshot.dataFiles();
    if ("replace".equals(snapshot.operation()) || (files != null && files.before() == 0)) {
      return null;
    }
    if (files != null && files.kept() == 0) {
      return files.after() == 0 ? LifecycleStateChange.TRUNCATE : LifecycleStateChange.OVERWRITE;
    }
    return "true".equals(snapshot.summary().get("replace-partitions"))
        ? LifecycleStateChange.OVERWRITE
        : null;
  }

  /** Iceberg leaves out a counter that is zero; a writer that keeps no totals may leave out any. */
  private static @Nullable Long added(SnapshotInfo snapshot, String what) {
    Map<String, String> summary = snapshot.summary();
    String count =
        summary.getOrDefault("added-" + what, summary.containsKey("total-" + what) ? "0" : "");
    return count.matches("\\d{1,18}") ? Long.valueOf(count) : null;
  }
}
