package dev.bergwatch.connectors.detect;

import java.util.List;
import java.util.concurrent.CancellationException;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.Table;
import org.apache.iceberg.ClientPool;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.common.DynFields;
import org.apache.thrift.TException;

/** Reads Hive's pointers from its table objects. Polls get their turn between two batches. */
final class HiveSweeper implements Sweeper {
  /** The metastore's default for {@code hive.metastore.batch.retrieve.max}. */
  private static final int TABLES_PER_REQUEST = 300;

  @Override
  public Sweep sweep(Catalog catalog, Pass pass) {
    ClientPool<IMetaStoreClient, TException> pool =
        DynFields.builder()
            .hiddenImpl(catalog.getClass(), "clients")
            .<ClientPool<IMetaStoreClient, TException>>build()
            .get(catalog);
    return Databases.sweep(
        pass,
        () -> ask(pool, pass, IMetaStoreClient::getAllDatabases),
        database -> read(pool, database, pass));
  }

  private static void read(
      ClientPool<IMetaStoreClient, TException> pool, String database, Pass pass) {
    List<String> names =
        ask(pool, pass, hive -> hive.getAllTables(database)).stream()
            .filter(name -> pass.wants(database + Pointers.SEPARATOR + name))
            .toList();
    for (int from = 0; from < names.size(); from += TABLES_PER_REQUEST) {
      List<String> batch = names.subList(from, Math.min(from + TABLES_PER_REQUEST, names.size()));
      for (Table table : ask(pool, pass, hive -> hive.getTableObjectsByName(database, batch))) {
        Databases.see(pass, database, table.getTableName(), table.getParameters());
      }
    }
  }

  private static <T> T ask(
      ClientPool<IMetaStoreClient, TException> pool,
      Pass pass,
      ClientPool.Action<T, IMetaStoreClient, TException> request) {
    pass.countRequest();
    try {
      return pool.run(request);
    } catch (TException e) {
      throw new IllegalStateException("Cannot read the pointers of catalog " + pass.catalog(), e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new CancellationException("The sweep was interrupted");
    }
  }
}
