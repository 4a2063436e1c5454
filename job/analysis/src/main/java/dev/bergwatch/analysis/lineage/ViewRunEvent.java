package dev.bergwatch.analysis.lineage;

import static dev.bergwatch.analysis.lineage.RunEvents.LINEAGE;
import static java.util.Objects.requireNonNull;

import dev.bergwatch.model.digest.SchemaJson;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.ColumnLineage;
import dev.bergwatch.model.event.ColumnRead;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.ViewInfo;
import dev.bergwatch.model.event.ViewResolved;
import dev.bergwatch.model.policy.Masking;
import io.openlineage.client.OpenLineage.ColumnLineageDatasetFacet;
import io.openlineage.client.OpenLineage.ColumnLineageDatasetFacetFieldsBuilder;
import io.openlineage.client.OpenLineage.DatasetFacetsBuilder;
import io.openlineage.client.OpenLineage.InputDataset;
import io.openlineage.client.OpenLineage.InputField;
import io.openlineage.client.OpenLineage.LifecycleStateChangeDatasetFacet.LifecycleStateChange;
import io.openlineage.client.OpenLineage.OutputDataset;
import io.openlineage.client.OpenLineage.RunEvent;
import io.openlineage.client.OpenLineage.SQLJobFacet;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Builds the OpenLineage event of a view: a run that reads its inputs and writes the view. Each has
 * all the inputs, since Marquez retires those that a job's last event leaves out.
 */
record ViewRunEvent(Catalogs catalogs, ChangeEvent event, ViewResolved resolved) {

  RunEvent build() {
    ViewInfo view = resolved.view();
    WriterJob job = WriterJob.ofView(event.table(), view.writer());
    Map<String, DatasetName> names = new HashMap<>();
    List<InputDataset> inputs = new ArrayList<>();
    for (ViewResolved.Input input : resolved.inputs()) {
      Inputs.Input named = Inputs.named(input.name(), input.location(), catalogs);
      names.put(input.name(), named.name());
      inputs.add(input(named, input.schema()));
    }
    // Half a query would be shown as if it were the query.
    SQLJobFacet sql =
        view.sqlTruncated() || view.sql().equals(Masking.MASK)
            ? null
            : LINEAGE.newSQLJobFacet(view.sql(), view.dialect());
    Fingerprint identity =
        Fingerprint.of(
            event.tableUuid(),
            event.table(),
            resolved.cause().shortName(),
            view.versionId(),
            event.time());
    return Facets.completed(
        event.time(),
        identity,
        Facets.run(job, view.writer().version()),
        Facets.job(catalogs, job, sql),
        inputs,
        List.of(output(names)));
  }

  /** With its schema, without which Marquez draws no edge from its columns. */
  private InputDataset input(Inputs.Input named, @Nullable String schema) {
    DatasetFacetsBuilder facets =
        LINEAGE.newDatasetFacetsBuilder().symlinks(Facets.symlinks(named.symlinks()));
    if (schema != null && catalogs.settings().describeDatasets()) {
      facets.schema(SparkSchema.facet(EventJson.tree(schema)));
    }
    return LINEAGE.newInputDataset(
        named.name().namespace(), named.name().name(), facets.build(), null);
  }

  private OutputDataset output(Map<String, DatasetName> inputs) {
    ViewInfo view = resolved.view();
    CatalogNames catalog = catalogs.named(event.catalog());
    DatasetFacetsBuilder facets = Facets.ofDataset(catalogs, event, "VIEW", view.schema());
    if (catalogs.settings().describeDatasets()) {
      facets.version(LINEAGE.newDatasetVersionDatasetFacet(Integer.toString(view.versionId())));
    }
    String oldName = resolved.oldName();
    lifecycle()
        .ifPresent(
            change ->
                facets.lifecycleStateChange(
                    Facets.lifecycle(
                        change, oldName == null ? null : catalog.dataset(oldName, null))));
    if (!inputs.isEmpty() && !view.columnLineage().isEmpty()) {
      facets.columnLineage(columnLineage(inputs));
    }
    // A view's location holds no data, so no engine names it by that.
    DatasetName name = catalog.dataset(event.subject(), null);
    return LINEAGE.newOutputDataset(name.namespace(), name.name(), facets.build(), null);
  }

  private Optional<LifecycleStateChange> lifecycle() {
    return Optional.ofNullable(
        switch (resolved.cause()) {
          case VIEW_CREATED -> LifecycleStateChange.CREATE;
          case VIEW_CHANGED -> LifecycleStateChange.ALTER;
          case VIEW_RENAMED -> LifecycleStateChange.RENAME;
          case VIEW_DROPPED -> LifecycleStateChange.DROP;
          default -> null;
        });
  }

  private ColumnLineageDatasetFacet columnLineage(Map<String, DatasetName> inputs) {
    ColumnLineageDatasetFacetFieldsBuilder fields =
        LINEAGE.newColumnLineageDatasetFacetFieldsBuilder();
    for (ColumnLineage column : resolved.view().columnLineage()) {
      List<InputField> sources =
          column.sources().stream().map(source -> field(source, column, inputs)).toList();
      fields.put(
          column.name(),
          LINEAGE
              .newColumnLineageDatasetFacetFieldsAdditionalBuilder()
              .inputFields(sources)
              .build());
    }
    return LINEAGE.newColumnLineageDatasetFacetBuilder().fields(fields.build()).build();
  }

  private InputField field(
      ColumnRead source, ColumnLineage column, Map<String, DatasetName> inputs) {
    String owner = source.inputs().get(0);
    DatasetName input = requireNonNull(inputs.get(owner));
    return LINEAGE
        .newInputFieldBuilder()
        .namespace(input.namespace())
        .name(input.name())
        .field(spelling(owner, source.column()))
        .transformations(
            List.of(
                LINEAGE
                    .newInputFieldTransformationsBuilder()
                    .type("DIRECT")
                    .subtype(column.transformation().name())
                    .build()))
        .build();
  }

  /** SQL ignores case, and receivers do not. */
  private String spelling(String input, String column) {
    return resolved.inputs().stream()
        .filter(each -> each.name().equals(input))
        .flatMap(each -> Stream.ofNullable(each.schema()))
        .map(SchemaJson::parse)
        .flatMap(
            schema ->
                Stream.ofNullable(schema.caseInsensitiveFindField(column))
                    .map(field -> schema.findColumnName(field.fieldId())))
        .findFirst()
        .orElse(column);
  }
}
