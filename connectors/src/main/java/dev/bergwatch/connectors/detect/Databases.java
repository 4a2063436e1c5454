package dev.bergwatch.connectors.detect;

import dev.bergwatch.connectors.storage.Failures;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.apache.iceberg.BaseMetastoreTableOperations;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Sweeps a catalog of the shape that Glue and Hive share: databases, of tables with parameters. */
final class Databases {
  private static final Logger LOG = LoggerFactory.getLogger(Databases.class);

  private Databases() {}

  /** The tables of a database that fails count as gone, so that their readers poll them again. */
  static Sweep sweep(Pass pass, Supplier<List<String>> list, Consumer<String> read) {
    RuntimeException failure = null;
    List<String> databases;
    try {
      databases = list.get();
    } catch (RuntimeException e) {
      failure = e;
      // A role may be allowed to read just the databases that `include` spells out.
      databases =
          TopLevel.of(pass.catalog(), pass.filter()).stream()
              .filter(TopLevel::whole)
              .map(TopLevel::start)
              .toList();
    }
    boolean anyRead = false;
    for (String database : databases) {
      if (pass.filter().mayMatchUnder(pass.catalog() + "." + database + ".")) {
        try {
          read.accept(database);
          anyRead = true;
        } catch (Pass.TooManyTables e) {
          throw e;
        } catch (RuntimeException e) {
          Pass.stopIfInterrupted();
          // The listing warns of it.
          LOG.debug("Cannot sweep {}.{}: {}", pass.catalog(), database, Failures.describe(e));
          failure = failure == null ? e : failure;
        }
      }
    }
    if (failure != null && !anyRead) {
      throw failure;
    }
    return pass.finish(true);
  }

  /** Passes over views, and tables of other formats. */
  static void see(
      Pass pass, String database, String table, @Nullable Map<String, String> parameters) {
    if (parameters != null
        && BaseMetastoreTableOperations.ICEBERG_TABLE_TYPE_VALUE.equalsIgnoreCase(
            parameters.get(BaseMetastoreTableOperations.TABLE_TYPE_PROP))) {
      pass.see(
          database + Pointers.SEPARATOR + table,
          parameters.get(BaseMetastoreTableOperations.METADATA_LOCATION_PROP));
    }
  }
}
