package dev.bergwatch.console.store;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the console keeps of an OpenLineage event.
 *
 * @param table from the record's key
 * @param datasets the names under which other jobs may list the table; none for a quality check,
 *     whose run has no output
 * @param job null for a change of the table's definition, of which the maker is not known
 */
record LineageRun(
    String table, List<String> datasets, @Nullable String job, List<String> inputs, long sentMs) {
  static final int MAX_NAMES = 100;

  /** Empty if the record is no such event. */
  static Optional<LineageRun> of(Received record) {
    JsonNode run = Incoming.tree(record);
    JsonNode output = run.path("outputs").path(0);
    String kind = run.at("/job/facets/jobType/jobType").asText();
    // A view's own events say what it reads, and when it no longer does.
    boolean ofView = kind.equals("VIEW");
    return run.has("eventTime")
        ? Optional.of(
            new LineageRun(
                Sql.key(record.key()),
                names(
                    Stream.concat(
                        Stream.of(output),
                        output.at("/facets/symlinks/identifiers").valueStream())),
                ofView || kind.equals("DDL") ? null : Sql.key(run.at("/job/name").asText()),
                ofView ? List.of() : names(run.path("inputs").valueStream()),
                record.sentMs()))
        : Optional.empty();
  }

  private static List<String> names(Stream<JsonNode> datasets) {
    return datasets
        .filter(JsonNode::isObject)
        .limit(MAX_NAMES)
        .map(
            dataset ->
                Sql.key(dataset.path("namespace").asText() + " " + dataset.path("name").asText()))
        .toList();
  }
}
