package dev.bergwatch.connectors.catalog;

import dev.bergwatch.model.event.Fingerprint;
import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * A table's present name.
 *
 * @param parts the namespace's levels, then the table; kept apart because a level may hold a dot
 */
public record TableName(String catalog, List<String> parts) implements Serializable {

  public TableName {
    parts = List.copyOf(parts);
  }

  public static TableName of(String catalog, TableIdentifier identifier) {
    return new TableName(
        catalog,
        Stream.concat(Stream.of(identifier.namespace().levels()), Stream.of(identifier.name()))
            .toList());
  }

  /** From an event's subject, taking every dot for a separator. */
  public static TableName parse(String catalog, String subject) {
    return new TableName(catalog, List.of(subject.split("\\.", -1)));
  }

  public TableIdentifier identifier() {
    return TableIdentifier.of(parts.toArray(String[]::new));
  }

  public List<String> namespace() {
    return parts.subList(0, parts.size() - 1);
  }

  /** The name within the catalog. */
  public String subject() {
    return String.join(".", parts);
  }

  /** {@code catalog.namespace.table}: the Kafka key, and what globs match. */
  public String key() {
    return catalog + "." + subject();
  }

  /**
   * The id of a table first seen under this name. The UUID alone would not do, since a table can be
   * registered twice.
   *
   * @param generation above zero when this name and UUID have been seen together before
   */
  public String tableId(@Nullable String uuid, int generation) {
    return Fingerprint.of(catalog, uuid, Fingerprint.of(parts.toArray()), generation).toString();
  }

  @Override
  public String toString() {
    return key();
  }
}
