package dev.bergwatch.connectors.detect;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.model.policy.TableFilter;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.apache.iceberg.flink.CatalogLoader;
import org.jspecify.annotations.Nullable;

/** Finds the tables whose pointer has moved, in far fewer requests than there are tables. */
public final class BulkDetector implements AutoCloseable {
  private static final Map<String, String> METHODS =
      Map.of(
          "jdbc", "one query",
          "glue", "its listings",
          "hive", "its listings",
          "nessie", "its commit log");

  private final ConfiguredCatalog loader;
  private final CatalogClient client;
  private final Pointers pointers;
  private @Nullable Sweeper sweeper;
  private volatile @Nullable String position;
  private volatile boolean closed;

  private BulkDetector(
      ConfiguredCatalog loader,
      CatalogClient client,
      TableFilter wanted,
      @Nullable String position) {
    this.loader = loader;
    this.client = client;
    this.pointers = new Pointers(client.name(), wanted);
    this.position = namesAuthors(loader) ? position : null;
  }

  /**
   * Empty unless the catalog is {@link #supports supported}. It does no I/O.
   *
   * @param position an earlier detector's, so that the authors of the commits since are found
   */
  public static Optional<BulkDetector> of(
      CatalogLoader loader, CatalogClient client, TableFilter wanted, @Nullable String position) {
    return supports(loader)
        ? Optional.of(new BulkDetector((ConfiguredCatalog) loader, client, wanted, position))
        : Optional.empty();
  }

  public static boolean supports(CatalogLoader loader) {
    return loader instanceof ConfiguredCatalog ours && METHODS.containsKey(ours.type());
  }

  /** Whether the catalog's hints can carry claims. */
  public static boolean namesAuthors(CatalogLoader loader) {
    return loader instanceof ConfiguredCatalog ours && ours.type().equals("nessie");
  }

  public boolean namesAuthors() {
    return namesAuthors(loader);
  }

  /** How the catalog is swept, in words that follow "by". */
  public String method() {
    return requireNonNull(METHODS.get(loader.type()));
  }

  /**
   * Hints at each wanted table that is new, has moved or has gone since the last sweep. It blocks,
   * and ends on an interrupt. If it can tell nothing it throws, and counts as never made.
   *
   * @param all whether to hint at every wanted table, as the first sweep does
   * @param alsoThese tables to hint at even if they have not moved, provided that they exist
   */
  public synchronized Sweep sweep(boolean all, Set<TableName> alsoThese) {
    if (closed) {
      throw new CancellationException("The detector of " + loader + " is closed");
    }
    return client.read(
        catalog -> {
          if (sweeper == null) {
            sweeper = newSweeper();
          }
          Sweep sweep = sweeper.sweep(catalog, new Pass(pointers, all, alsoThese));
          position = sweeper.position();
          return sweep;
        });
  }

  /** Nessie's hash at the last sweep. It does not wait for a sweep that is under way. */
  public @Nullable String position() {
    return position;
  }

  /** The client stays open: it is the caller's. */
  @Override
  public void close() {
    closed = true;
  }

  /** Only once the catalog is open, which proves that the optional jars of its client are there. */
  private Sweeper newSweeper() {
    return switch (loader.type()) {
      case "jdbc" -> new JdbcSweeper();
      case "glue" -> new GlueSweeper();
      case "hive" -> new HiveSweeper();
      default -> new NessieSweeper(position, loader.properties().containsKey("ref.hash"));
    };
  }
}
