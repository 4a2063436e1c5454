package dev.bergwatch.cli.options;

import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.PipeClosedException;
import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.catalog.Poll;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.TableFilter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** The watched tables that a glob over {@code catalog.namespace.table} matches. */
public record MatchingTables(Glob glob, Config config) {
  /**
   * Opens them one after another, in order of name.
   *
   * @param onTrouble takes a line for each table or namespace that is left out
   */
  public void forEach(Consumer<TableHead> action, Consumer<String> onTrouble) {
    forEachCatalog(
        (client, names) -> names.forEach(name -> visit(client, name, action, onTrouble)),
        onTrouble);
  }

  /**
   * Gives each catalog's tables, in order of name, with a client that is open meanwhile.
   *
   * @param onTrouble takes a line for each catalog or namespace that is left out
   */
  public void forEachCatalog(
      BiConsumer<CatalogClient, List<TableName>> action, Consumer<String> onTrouble) {
    boolean any = false;
    List<RuntimeException> failures = new ArrayList<>();
    for (ConfiguredCatalog catalog : config.configuredCatalogs()) {
      if (glob.mayMatchUnder(catalog.name() + ".")) {
        try (CatalogClient client = CatalogClient.open(catalog.name(), catalog)) {
          List<TableName> names = List.of();
          try {
            names = list(client, onTrouble);
          } catch (RuntimeException e) {
            failures.add(e);
            onTrouble.accept("Cannot list " + catalog.name() + ": " + Failures.describe(e));
          }
          any |= !names.isEmpty();
          action.accept(client, names);
        }
      }
    }
    if (!any) {
      throw failures.isEmpty()
          ? CommandFailure.notFound(
              "No watched table matches " + glob + ".",
              "A glob covers catalog.namespace.table, and needs --config; bergwatch check lists the tables.")
          : failures.get(0);
    }
  }

  private List<TableName> list(CatalogClient client, Consumer<String> onTrouble) {
    TableFilter watched = config.watch().tables();
    Listing listing = client.list(new TableFilter(List.of(glob), watched.exclude()));
    listing
        .blindSpots()
        .forEach(spot -> onTrouble.accept("Cannot list " + spot.describe() + ": " + spot.cause()));
    return listing.matching(watched).stream().filter(name -> glob.matches(name.key())).toList();
  }

  private static void visit(
      CatalogClient client,
      TableName name,
      Consumer<TableHead> action,
      Consumer<String> onTrouble) {
    try {
      if (client.poll(name, null) instanceof Poll.Found found) {
        action.accept(found.head());
      }
    } catch (PipeClosedException | CommandFailure ofTheOutput) {
      throw ofTheOutput;
    } catch (RuntimeException e) {
      onTrouble.accept("Cannot read " + name + ": " + Failures.describe(e));
    }
  }
}
