package dev.bergwatch.analysis.lineage;

import static dev.bergwatch.analysis.lineage.RunEvents.LINEAGE;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Fingerprint;
import io.openlineage.client.OpenLineage.DatasetFacetsBuilder;
import io.openlineage.client.OpenLineage.InputDataset;
import io.openlineage.client.OpenLineage.Job;
import io.openlineage.client.OpenLineage.JobTypeJobFacet;
import io.openlineage.client.OpenLineage.LifecycleStateChangeDatasetFacet;
import io.openlineage.client.OpenLineage.LifecycleStateChangeDatasetFacet.LifecycleStateChange;
import io.openlineage.client.OpenLineage.OutputDataset;
import io.openlineage.client.OpenLineage.RunEvent;
import io.openlineage.client.OpenLineage.RunFacetsBuilder;
import io.openlineage.client.OpenLineage.SQLJobFacet;
import io.openlineage.client.OpenLineage.SymlinksDatasetFacet;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the run events of tables and of views have in common. */
final class Facets {
  private Facets() {}

  static RunEvent completed(
      Instant time,
      Fingerprint identity,
      RunFacetsBuilder run,
      Job job,
      List<InputDataset> inputs,
      List<OutputDataset> outputs) {
    return LINEAGE.newRunEvent(
        time.atZone(ZoneOffset.UTC),
        RunEvent.EventType.COMPLETE,
        LINEAGE.newRun(runId(time, identity), run.build()),
        job,
        inputs,
        outputs);
  }

  static Job job(Catalogs catalogs, WriterJob job, @Nullable SQLJobFacet sql) {
    JobTypeJobFacet type =
        LINEAGE.newJobTypeJobFacet(
            job.streaming() ? "STREAMING" : "BATCH",
            job.engine().toUpperCase(Locale.ROOT),
            job.kind(),
            null);
    return LINEAGE.newJob(
        catalogs.settings().namespace(),
        job.name(),
        LINEAGE.newJobFacetsBuilder().jobType(type).sql(sql).build());
  }

  /** Of the table or the view that an event is about. */
  static DatasetFacetsBuilder ofDataset(
      Catalogs catalogs, ChangeEvent event, String type, JsonNode schema) {
    CatalogNames catalog = catalogs.named(event.catalog());
    DatasetFacetsBuilder facets =
        LINEAGE
            .newDatasetFacetsBuilder()
            .symlinks(symlinks(catalog.symlinks(event.subject())))
            .datasetType(LINEAGE.newDatasetTypeDatasetFacet(type, null));
    if (!catalogs.settings().describeDatasets()) {
      return facets;
    }
    return facets
        .schema(SparkSchema.facet(schema))
        .catalog(
            LINEAGE
                .newCatalogDatasetFacetBuilder()
                .framework("iceberg")
                .type(catalog.type())
                .name(catalog.name())
                .metadataUri(catalog.uri())
                .warehouseUri(catalog.warehouse())
                .source("bergwatch")
                .build());
  }

  static LifecycleStateChangeDatasetFacet lifecycle(
      LifecycleStateChange change, @Nullable DatasetName previous) {
    return LINEAGE.newLifecycleStateChangeDatasetFacet(
        change,
        previous == null
            ? null
            : LINEAGE.newLifecycleStateChangeDatasetFacetPreviousIdentifier(
                previous.name(), previous.namespace()));
  }

  static RunFacetsBuilder run(WriterJob job, @Nullable String version) {
    return LINEAGE
        .newRunFacetsBuilder()
        .processing_engine(
            LINEAGE.newProcessingEngineRunFacet(
                WriterJob.shown(version).orElse("unknown"), job.engine(), null));
  }

  static @Nullable SymlinksDatasetFacet symlinks(List<DatasetName> names) {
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

  /**
   * A version 7 UUID, as OpenLineage recommends, with the identity where the randomness would be.
   */
  private static UUID runId(Instant time, Fingerprint identity) {
    return new UUID(
        (time.toEpochMilli() << 16) | 0x7000 | (identity.high() & 0xfff),
        (identity.low() >>> 2) | Long.MIN_VALUE);
  }
}
