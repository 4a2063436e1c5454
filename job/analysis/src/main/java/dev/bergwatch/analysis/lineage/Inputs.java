package dev.bergwatch.analysis.lineage;

import dev.bergwatch.model.event.SnapshotInfo;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The datasets that a writer says it read. Iceberg records none, so this is our own convention. */
final class Inputs {
  /** A snapshot property: locations, URIs or {@code catalog.namespace.table}, between commas. */
  static final String PROPERTY = "bergwatch.lineage.inputs";

  static final int MAX_INPUTS = 100;

  private static final Pattern FILE_SYSTEM =
      Pattern.compile("(/|(file|hdfs|dbfs|s3[an]?|gs|abfss?|wasbs?):/).*");
  private static final Pattern SERVICE =
      Pattern.compile("([a-zA-Z][\\w+.-]*://)(?:[^/]*@)?([^/@]+)/([^?]+).*");

  /** A dataset, with the symlinks by which a receiver can find a table whose location we lack. */
  record Input(DatasetName name, List<DatasetName> symlinks) {}

  private Inputs() {}

  /** An entry that names nothing is left out. */
  static List<Input> of(SnapshotInfo snapshot, CatalogNames own, Catalogs catalogs) {
    return Stream.of(snapshot.summary().getOrDefault(PROPERTY, "").split(","))
        .map(String::strip)
        .flatMap(entry -> parse(entry, own, catalogs).stream())
        .distinct()
        .limit(MAX_INPUTS)
        .toList();
  }

  private static Optional<Input> parse(String entry, CatalogNames own, Catalogs catalogs) {
    if (FILE_SYSTEM.matcher(entry).matches()) {
      return DatasetName.ofLocation(entry).map(name -> new Input(name, List.of()));
    }
    Matcher service = SERVICE.matcher(entry);
    if (service.matches()) {
      return Optional.of(
          new Input(
              new DatasetName(service.group(1) + service.group(2), service.group(3)), List.of()));
    }
    int dot = entry.indexOf('.');
    if (dot <= 0 || entry.contains(":/")) {
      return Optional.empty();
    }
    CatalogNames named = catalogs.configured().get(entry.substring(0, dot));
    CatalogNames catalog = named == null ? own : named;
    String table = named == null ? entry : entry.substring(dot + 1);
    return Optional.of(new Input(catalog.dataset(table, null), catalog.symlinks(table)));
  }
}
