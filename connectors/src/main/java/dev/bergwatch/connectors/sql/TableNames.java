package dev.bergwatch.connectors.sql;

import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns a name as one query writes it into bergwatch's full name. */
final class TableNames {
  private static final String METADATA =
      "(?:all_)?(?:entries|manifests|(?:data_|delete_)?files)|history|snapshots|partitions|refs"
          + "|metadata_log_entries";
  private static final Pattern SPARK_METADATA =
      Pattern.compile("(?i)" + METADATA + "|position_deletes");
  private static final Pattern SPARK_SELECTOR =
      Pattern.compile("(?i)changes|(?:branch|tag)_.+|(?:snapshot_id|at_timestamp)_\\d+");
  private static final Pattern DOLLAR_METADATA =
      Pattern.compile("(?i)(?<=.)\\$(?:" + METADATA + "|properties)$");
  private static final Set<String> FILE_FORMATS =
      Set.of("parquet", "orc", "avro", "csv", "json", "text", "xml", "binaryfile", "delta", "hudi");

  /**
   * @param ownColumns false for a metadata table, whose columns are not its table's
   * @param certain false if the name has several meanings and no catalog confirms one
   */
  record Input(String name, boolean ownColumns, boolean certain) {}

  private record Meaning(String catalog, List<String> path, boolean ownColumns) {}

  private final Map<String, String> knownCatalogs;
  private final Set<String> configured;
  private final Query query;
  private final Lookups lookups;

  /** The keys of {@code knownCatalogs} are the engines' names, in lower case. */
  TableNames(
      Map<String, String> knownCatalogs, Set<String> configured, Query query, Lookups lookups) {
    this.knownCatalogs = knownCatalogs;
    this.configured = configured;
    this.query = query;
    this.lookups = lookups;
  }

  /** Empty for a path, which is no table of any catalog. */
  Optional<Input> resolve(List<String> parts) {
    if (isPath(parts)
        || (parts.size() == 2 && FILE_FORMATS.contains(lower(parts.get(0))) && spark())) {
      return confirmed(parts);
    }
    List<Meaning> meanings = meanings(parts);
    Meaning assumed = meanings.get(meanings.size() - 1);
    boolean certain = !hasSuffix(parts) || meanings.size() == 1;
    Input unconfirmed = new Input(lowerCased(assumed), assumed.ownColumns(), certain);
    for (Meaning meaning : meanings) {
      for (String name : spellings(meaning)) {
        // The last question's answer would change nothing.
        boolean last = certain && meaning.equals(assumed) && name.equals(unconfirmed.name());
        if (last || knows(meaning, name)) {
          return Optional.of(new Input(name, meaning.ownColumns(), true));
        }
      }
    }
    return Optional.of(unconfirmed);
  }

  /** Only what a catalog knows. */
  Optional<Input> confirmed(List<String> parts) {
    if (isPath(parts)) {
      return Optional.empty();
    }
    for (Meaning meaning : meanings(parts)) {
      for (String name : spellings(meaning)) {
        if (knows(meaning, name)) {
          return Optional.of(new Input(name, meaning.ownColumns(), true));
        }
      }
    }
    return Optional.empty();
  }

  /** The longest prefix by which a column can name this table, in the engine's terms. */
  List<String> qualifier(List<String> parts) {
    String catalog = query.defaultCatalog() == null ? query.catalog() : query.defaultCatalog();
    List<String> path = parts.size() == 1 ? joined(query.defaultNamespace(), parts) : parts;
    return joined(List.of(catalog), path).stream().map(TableNames::lower).toList();
  }

  /** In the order in which to ask. The last is assumed if none is confirmed. */
  private List<Meaning> meanings(List<String> parts) {
    List<String> table = parts.subList(0, parts.size() - 1);
    String last = parts.get(table.size());
    String bare = DOLLAR_METADATA.matcher(last).replaceFirst("");
    if (!bare.equals(last)) {
      return placed(joined(table, List.of(bare)), false);
    }
    List<Meaning> meanings = placed(parts, true);
    if (hasSuffix(parts)) {
      List<Meaning> stripped = placed(table, SPARK_SELECTOR.matcher(last).matches());
      // Of db.history, the likelier meaning is a table of that name.
      meanings = joined(joined(meanings, stripped), parts.size() == 2 ? meanings : List.of());
    }
    return meanings;
  }

  /** Whether the last part may select a metadata table, a branch or a tag. */
  private boolean hasSuffix(List<String> parts) {
    String last = parts.get(parts.size() - 1);
    return spark()
        && parts.size() > (isCatalog(parts.get(0)) ? 3 : 1)
        && (SPARK_METADATA.matcher(last).matches() || SPARK_SELECTOR.matcher(last).matches());
  }

  private List<Meaning> placed(List<String> parts, boolean ownColumns) {
    if (parts.size() == 1) {
      return List.of(
          within(query.defaultCatalog(), joined(query.defaultNamespace(), parts), ownColumns));
    }
    Meaning relative = within(query.defaultCatalog(), parts, ownColumns);
    Meaning absolute = within(parts.get(0), parts.subList(1, parts.size()), ownColumns);
    if (parts.size() == 2) {
      // Spark takes the first part for a catalog if it can, and some have tables at their root.
      return spark() && isCatalog(parts.get(0)) ? List.of(absolute, relative) : List.of(relative);
    }
    return spark() && !isCatalog(parts.get(0)) ? List.of(relative, absolute) : List.of(absolute);
  }

  private Meaning within(@Nullable String catalog, List<String> path, boolean ownColumns) {
    String name =
        catalog == null
            ? query.catalog()
            : knownCatalogs.getOrDefault(lower(catalog), lower(catalog));
    return new Meaning(name, path, ownColumns);
  }

  private boolean isCatalog(String name) {
    return knownCatalogs.containsKey(lower(name)) || name.equalsIgnoreCase(query.defaultCatalog());
  }

  private boolean knows(Meaning meaning, String name) {
    return (configured.contains(meaning.catalog()) || meaning.catalog().equals(query.catalog()))
        && lookups.confirms(name);
  }

  private boolean spark() {
    return Dialect.of(query.dialect()) == Dialect.SPARK;
  }

  /** The namespace may come from the view's defaults, so its case can be right on its own. */
  private static Set<String> spellings(Meaning meaning) {
    List<String> parts = new ArrayList<>(joined(List.of(meaning.catalog()), meaning.path()));
    Set<String> spellings = new LinkedHashSet<>();
    spellings.add(String.join(".", parts));
    parts.add(lower(parts.remove(parts.size() - 1)));
    spellings.add(String.join(".", parts));
    spellings.add(lowerCased(meaning));
    return spellings;
  }

  private static String lowerCased(Meaning meaning) {
    return meaning.catalog() + "." + lower(String.join(".", meaning.path()));
  }

  private static boolean isPath(List<String> parts) {
    return parts.stream().anyMatch(part -> part.isEmpty() || part.contains("/"));
  }

  private static <T> List<T> joined(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }
}
