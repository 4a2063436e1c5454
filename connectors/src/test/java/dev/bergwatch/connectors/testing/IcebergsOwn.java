package dev.bergwatch.connectors.testing;

import dev.bergwatch.connectors.catalog.TableHead;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;

/** The oracle for scans: a table whose manifests Iceberg reads by itself. */
public final class IcebergsOwn {
  private IcebergsOwn() {}

  public static Table table(TableHead head) {
    return new BaseTable(
        new StaticTableOperations(head.metadata(), head.storage().io()), "oracle", report -> {});
  }
}
