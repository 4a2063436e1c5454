package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.TableFilter;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchViewException;
import org.apache.iceberg.flink.CatalogLoader;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/** Lists and polls one catalog. It connects on first use, and is safe for many threads. */
public final class CatalogClient implements AutoCloseable {
  private final String name;
  private final Connections connections;

  /** Of the tables that {@code include} names in full, and that a listing has had to load. */
  private final Map<TableName, String> tokens = new ConcurrentHashMap<>();

  CatalogClient(String name, CatalogLoader loader, LongSupplier clockMs) {
    this.name = name;
    this.connections = new Connections(name, loader, clockMs);
  }

  public static CatalogClient open(String name, CatalogLoader loader) {
    return new CatalogClient(name, loader, () -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime()));
  }

  /**
   * Lists the namespaces that may hold a wanted table. It throws only if neither the top level nor
   * anything that the filter names can be listed, or if the thread is interrupted.
   */
  public Listing list(TableFilter wanted) {
    return list(wanted, () -> {});
  }

  /** The same, with a call as it comes to each namespace. */
  public Listing list(TableFilter wanted, Runnable onProgress) {
    return list(mayMatch(wanted, onProgress), wanted.include());
  }

  /**
   * Lists from the top level alone, and throws if that cannot be listed.
   *
   * @param worthListing given {@code catalog.namespace.}, whether a wanted table could be under it
   */
  public Listing list(Predicate<String> worthListing) {
    return list(worthListing, List.of());
  }

  private Listing list(Predicate<String> worthListing, List<Glob> include) {
    return connections.call(
        connection -> Lister.list(name, connection.poller(), worthListing, include, tokens));
  }

  /** The tables directly in one namespace. It throws unless it has them all. */
  public Set<TableName> listTables(List<String> namespace) {
    return read(catalog -> catalog.listTables(Namespace.of(namespace.toArray(String[]::new))))
        .stream()
        .map(table -> TableName.of(name, table))
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  /**
   * Asks for a table's head, unless it is still what the token stands for. A view, or a table of
   * another format, is missing.
   */
  public Poll poll(TableName table, @Nullable String token) {
    return connections.call(
        connection -> {
          try {
            Poll poll = connection.poller().poll(table, token);
            if (poll instanceof Poll.Found found) {
              connection.keepOpenFor(found.head().storage());
            }
            return poll;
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

  /**
   * As {@link #list(TableFilter)}, for views.
   *
   * @throws NoViewsException if the catalog keeps none
   */
  public Listing listViews(TableFilter wanted, Runnable onProgress) {
    try {
      return connections.call(
          connection ->
              Lister.listViews(
                  name, connection.poller(), mayMatch(wanted, onProgress), wanted.include()));
    } catch (NoViewsException e) {
      // Iceberg decides that as it connects, and a writer or an upgrade may add views later.
      connections.reopen();
      throw e;
    }
  }

  /**
   * Asks for a view's metadata, unless it is still in the known file.
   *
   * @throws NoViewsException if the catalog keeps none
   */
  public ViewPoll pollView(TableName view, @Nullable String knownFile) {
    return connections.call(
        connection -> {
          try {
            ViewMetadata head = connection.poller().pollView(view, knownFile);
            return head == null ? new ViewPoll.Unchanged() : new ViewPoll.Found(head);
          } catch (NoSuchViewException | NoSuchNamespaceException e) {
            return new ViewPoll.Missing();
          }
        });
  }

  /** Empty if there is no such view, also in a catalog that keeps none. */
  public Optional<ViewMetadata> findView(TableName view) {
    try {
      return pollView(view, null) instanceof ViewPoll.Found found
          ? Optional.of(found.head())
          : Optional.empty();
    } catch (NoViewsException e) {
      return Optional.empty();
    }
  }

  /** The catalog's name in the names of its tables. */
  public String name() {
    return name;
  }

  /** Lends the open catalog for one request that only reads. It may be made twice. */
  public <T> T read(Function<Catalog, T> request) {
    return connections.call(connection -> request.apply(connection.poller().catalog()));
  }

  @Override
  public void close() {
    connections.close();
  }

  private static Predicate<String> mayMatch(TableFilter wanted, Runnable onProgress) {
    return prefix -> {
      onProgress.run();
      return wanted.mayMatchUnder(prefix);
    };
  }

  private Optional<TableHead> find(TableName table, @Nullable String uuid) {
    return poll(table, null) instanceof Poll.Found found
            && (uuid == null || uuid.equals(found.head().uuid()))
        ? Optional.of(found.head())
        : Optional.empty();
  }
}
