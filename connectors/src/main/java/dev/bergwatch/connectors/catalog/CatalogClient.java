package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.storage.SetupException;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.flink.CatalogLoader;
import org.jspecify.annotations.Nullable;

/** Lists and polls one catalog. It connects on first use, and is safe for many threads. */
public final class CatalogClient implements AutoCloseable {
  private final String name;
  private final Connection connection;

  private CatalogClient(String name, CatalogLoader loader) {
    this.name = name;
    this.connection = new Connection(name, loader);
  }

  public static CatalogClient open(String name, CatalogLoader loader) {
    return new CatalogClient(name, loader);
  }

  /**
   * Lists the tables. It throws only if the top level cannot be listed.
   *
   * @param worthListing given {@code catalog.namespace.}, whether a wanted table could be under it
   */
  public Listing list(Predicate<String> worthListing) {
    return call(poller -> Lister.list(name, poller.catalog(), worthListing));
  }

  /** Asks for a table's head, unless it is still what the token stands for. */
  public Poll poll(TableName table, @Nullable String token) {
    return call(
        poller -> {
          try {
            return poller.poll(table, token);
          } catch (NoSuchTableException | NoSuchNamespaceException e) {
            return new Poll.Missing();
          }
        });
  }

  /**
   * The table's head.
   *
   * @throws SetupException if the catalog knows no such table
   */
  public TableHead load(TableIdentifier identifier) {
    TableName table = TableName.of(name, identifier);
    if (poll(table, null) instanceof Poll.Found found) {
      return found.head();
    }
    throw new SetupException(
        "There is no table " + table, "Run `bergwatch check` to see the tables that can be listed");
  }

  /**
   * The head of the table that an event's subject or a typed name stands for. Such a name does not
   * tell the dots within a part from those between parts, so one that is not found costs a listing.
   *
   * @param uuid if given, a table with another UUID is not the one
   */
  public Optional<TableHead> resolve(String subject, @Nullable String uuid) {
    TableName plain = TableName.parse(name, subject);
    // A name without a namespace is worth asking for only if a table is known to have it.
    boolean wellFormed =
        !plain.parts().contains("") && (uuid != null || !plain.namespace().isEmpty());
    Optional<TableHead> found = wellFormed ? find(plain, uuid) : Optional.empty();
    return found.or(
        () ->
            list(plain.key()::startsWith).tables().stream()
                .filter(
                    listed ->
                        listed.key().equals(plain.key()) && !(wellFormed && listed.equals(plain)))
                .flatMap(listed -> find(listed, uuid).stream())
                .findFirst());
  }

  @Override
  public void close() {
    connection.close();
  }

  private Optional<TableHead> find(TableName table, @Nullable String uuid) {
    return poll(table, null) instanceof Poll.Found found
            && (uuid == null || uuid.equals(found.head().uuid()))
        ? Optional.of(found.head())
        : Optional.empty();
  }

  private <T> T call(Function<Poller, T> request) {
    Poller poller = connection.get();
    try {
      return request.apply(poller);
    } catch (NotAuthorizedException e) {
      // Once a token's refresh has failed, Iceberg never asks for another.
      if (!connection.replace(poller)) {
        throw e;
      }
      return request.apply(connection.get());
    }
  }
}
