package dev.bergwatch.analysis.dependencies;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import com.google.common.primitives.Bytes;
import dev.bergwatch.connectors.storage.Secrets;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataOperations;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a commit says it read. Iceberg itself records no inputs, but some writers put them
 * into a snapshot's summary.
 *
 * @param catalogs the configured ones
 * @param aliases from an engine's name for a catalog to the configured one
 */
public record CommitInputs(Set<String> catalogs, Map<String, String> aliases)
    implements Serializable {
  public static final int MAX_INPUTS = 100;

  /** Our own: locations, URIs or {@code catalog.namespace.table}, between commas. */
  private static final String OWN = "bergwatch.lineage.inputs";

  /** Of Trino's materialized views: {@code schema.table=SNAPSHOT_ID}, between commas. */
  private static final String TRINO = "dependsOnTables";

  /** Of the proposal for Iceberg's materialized views: JSON. */
  private static final String REFRESH_STATE = "refresh-state";

  private static final List<byte[]> KEYS =
      Stream.of(OWN, TRINO, REFRESH_STATE).map(key -> ('"' + key + '"').getBytes(UTF_8)).toList();
  private static final Pattern FILE_SYSTEM =
      Pattern.compile("(/|(file|hdfs|dbfs|s3[an]?|gs|abfss?|wasbs?):/).*");

  /** How an input is named. */
  public enum Kind {
    /** {@code catalog.namespace.table}. */
    NAME,
    LOCATION,
    OTHER_URI
  }

  /** One input. */
  public record Entry(Kind kind, String text) {}

  /** A quick test that spares most commits their decoding. */
  public static boolean mayNameAny(Event commit) {
    return KEYS.stream().anyMatch(key -> Bytes.indexOf(commit.json(), key) >= 0);
  }

  /** None for a compaction, onto which Trino copies the keys of the refresh before it. */
  public List<Entry> of(@Nullable String operation, Map<String, String> summary, String catalog) {
    if (DataOperations.REPLACE.equals(operation)) {
      return List.of();
    }
    return Streams.concat(
            split(summary.get(OWN)).flatMap(entry -> own(entry, catalog)),
            split(summary.get(TRINO))
                .filter(entry -> entry.contains(".") && entry.contains("="))
                .map(
                    entry ->
                        new Entry(
                            Kind.NAME, catalog + "." + entry.substring(0, entry.lastIndexOf('=')))),
            sourcesOf(summary.get(REFRESH_STATE)).flatMap(source -> refreshed(source, catalog)))
        .distinct()
        .limit(MAX_INPUTS)
        .toList();
  }

  /** The same for all the ways in which writers spell one location. */
  public static String comparable(String location) {
    return Secrets.scrub(location)
        .replaceFirst("^s3[an]:", "s3:")
        .replaceFirst("^file:/*", "/")
        .replaceFirst("/+$", "");
  }

  /** The location of an event's table, if its metadata is kept in the usual place. */
  static @Nullable String locationOf(ChangeEvent event) {
    String file = requireNonNullElse(event.metadataFile(), "");
    int end = file.lastIndexOf("/metadata/");
    return end < 0 ? null : comparable(file.substring(0, end));
  }

  private Stream<Entry> own(String entry, String catalog) {
    if (entry.contains(":/") || entry.startsWith("/")) {
      return Stream.of(
          new Entry(FILE_SYSTEM.matcher(entry).matches() ? Kind.LOCATION : Kind.OTHER_URI, entry));
    }
    int dot = entry.indexOf('.');
    if (dot <= 0) {
      return Stream.empty();
    }
    String first = configured(entry.substring(0, dot));
    return Stream.of(
        new Entry(
            Kind.NAME,
            catalogs.contains(first) ? first + entry.substring(dot) : catalog + "." + entry));
  }

  /** The proposal's names have changed, so its older ones are taken too. */
  private Stream<Entry> refreshed(JsonNode source, String catalog) {
    JsonNode namespace = source.path("namespace");
    String name = source.path("name").asText(source.path("table").asText(""));
    String levels =
        namespace.isTextual()
            ? namespace.asText()
            : namespace.valueStream().map(JsonNode::asText).collect(Collectors.joining("."));
    return name.isEmpty() || levels.isEmpty()
        ? Stream.empty()
        : Stream.of(
            new Entry(
                Kind.NAME,
                String.join(
                    ".", configured(source.path("catalog").asText(catalog)), levels, name)));
  }

  private String configured(String catalog) {
    return aliases.getOrDefault(catalog, catalog);
  }

  private static Stream<JsonNode> sourcesOf(@Nullable String json) {
    try {
      JsonNode state = EventJson.tree(requireNonNullElse(json, "{}"));
      return Stream.of("source-states", "source-table-states", "source-view-states")
          .flatMap(key -> state.path(key).valueStream());
    } catch (UncheckedIOException maskedOrAnothers) {
      return Stream.empty();
    }
  }

  private static Stream<String> split(@Nullable String list) {
    return Stream.of(requireNonNullElse(list, "").split(",")).map(String::strip);
  }
}
