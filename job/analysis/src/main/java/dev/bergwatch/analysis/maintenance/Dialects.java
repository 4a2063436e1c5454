package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.model.event.MaintenanceStatement;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.Table;

/** The engines that a table's statements are written for, and what each calls the table. */
public record Dialects(SparkSql spark, Set<Engine> engines, String trinoCatalog) {

  public static Dialects of(TableName name, MaintenanceSettings settings) {
    return new Dialects(
        SparkSql.of(name, settings),
        settings.enginesOf(name.key()),
        settings.trinoCatalogOf(name.key(), name.catalog()));
  }

  /** One piece of work for each engine beside Spark, by its name in events. */
  Map<String, MaintenanceStatement> say(Table table, Function<Dialect, MaintenanceStatement> work) {
    Map<String, MaintenanceStatement> statements = new LinkedHashMap<>();
    for (Engine engine : Engine.values()) {
      Dialect dialect =
          switch (engine) {
            case SPARK -> null;
            case TRINO -> new TrinoSql(trinoCatalog, spark.table());
            case ATHENA -> new AthenaSql(spark.table());
          };
      if (dialect != null && engines.contains(engine)) {
        String obstacle = dialect.obstacle(table);
        statements.put(
            Values.name(engine), obstacle == null ? work.apply(dialect) : Dialect.none(obstacle));
      }
    }
    return statements;
  }
}
