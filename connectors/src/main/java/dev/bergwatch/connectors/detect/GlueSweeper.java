package dev.bergwatch.connectors.detect;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.iceberg.aws.AwsProperties;
import org.apache.iceberg.aws.glue.GlueCatalog;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.common.DynFields;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.model.GetDatabasesResponse;
import software.amazon.awssdk.services.glue.model.GetTablesResponse;
import software.amazon.awssdk.services.glue.model.Table;

/** Reads Glue's pointers from the pages of {@code GetTables}, one page in memory at a time. */
final class GlueSweeper implements Sweeper {
  /** The most that Glue gives. */
  private static final int PAGE_SIZE = 100;

  /** Of one listing. Beyond it, the listing fails. */
  private static final int MAX_PAGES = 10_000;

  private final DynFields.UnboundField<GlueClient> client =
      DynFields.builder().hiddenImpl(GlueCatalog.class, "glue").build();
  private final DynFields.UnboundField<AwsProperties> properties =
      DynFields.builder().hiddenImpl(GlueCatalog.class, "awsProperties").build();

  @Override
  public Sweep sweep(Catalog catalog, Pass pass) {
    GlueClient glue = client.get(catalog);
    String id = properties.get(catalog).glueCatalogId();
    return Databases.sweep(
        pass, () -> databases(glue, id, pass), database -> read(glue, id, database, pass));
  }

  private static List<String> databases(GlueClient glue, @Nullable String id, Pass pass) {
    List<String> names = new ArrayList<>();
    eachPage(
        pass,
        token -> {
          GetDatabasesResponse page =
              glue.getDatabases(ask -> ask.catalogId(id).maxResults(PAGE_SIZE).nextToken(token));
          page.databaseList().forEach(database -> names.add(database.name()));
          return page.nextToken();
        });
    return names;
  }

  private static void read(GlueClient glue, @Nullable String id, String database, Pass pass) {
    eachPage(
        pass,
        token -> {
          GetTablesResponse page =
              glue.getTables(
                  ask ->
                      ask.catalogId(id)
                          .databaseName(database)
                          .maxResults(PAGE_SIZE)
                          .nextToken(token));
          for (Table table : page.tableList()) {
            // As in Iceberg's listing, the table says which database it is in.
            Databases.see(pass, table.databaseName(), table.name(), table.parameters());
          }
          return page.nextToken();
        });
  }

  /** The request is given a page's token, and returns that of the next. */
  private static void eachPage(Pass pass, UnaryOperator<@Nullable String> request) {
    String token = null;
    for (int page = 0; page < MAX_PAGES; page++) {
      pass.countRequest();
      token = request.apply(token);
      if (token == null) {
        return;
      }
    }
    throw new IllegalStateException("A listing of Glue has more than " + MAX_PAGES + " pages");
  }
}
