package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.storage.Storage;
import java.util.function.UnaryOperator;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** For any catalog: loads the table on every poll. */
record LoadingPoller(Catalog catalog) implements Poller {

  @Override
  public Poll poll(TableName name, @Nullable String token) {
    return new Poll.Found(load(catalog, name), null);
  }

  static TableHead load(Catalog catalog, TableName name) {
    return load(catalog, name, UnaryOperator.identity());
  }

  static TableHead load(Catalog catalog, TableName name, UnaryOperator<FileIO> wrap) {
    Table table = catalog.loadTable(name.identifier());
    // A missing "db.t.files" resolves to a metadata table of "db.t".
    if (!(table instanceof BaseTable base)) {
      throw new NoSuchTableException("%s is not a table", name);
    }
    return new TableHead(
        name,
        TableVersion.served(base.operations().current()),
        Storage.over(() -> wrap.apply(table.io())));
  }
}
