package dev.bergwatch.cli.command;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.catalog.NoViewsException;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.catalog.ViewHead;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.view.ViewReplay;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.ViewInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Lists each catalog's views as the job would, loads them, and follows their SQL. */
record ViewCheck(Config config, Consumer<List<String>> onListed, Consumer<CheckResult> report) {
  private static final int NAMED = 3;

  /** Returns how many matching views the limit, which is for each catalog, left unchecked. */
  int check(int limit) {
    int unchecked = 0;
    try (ViewReplay replay = new ViewReplay(config.viewSource())) {
      for (CatalogClient client : replay.clients()) {
        List<TableName> views = list(client);
        onListed.accept(views.stream().map(TableName::key).toList());
        views.stream().limit(limit).forEach(view -> check(client, view, replay));
        unchecked += Math.max(0, views.size() - limit);
      }
    }
    return unchecked;
  }

  private List<TableName> list(CatalogClient client) {
    Listing listing;
    try {
      listing = client.listViews(config.watch().tables(), () -> {});
    } catch (NoViewsException e) {
      report.accept(
          CheckResult.warning(
              "catalog", client.name(), "no view is watched, because " + e.getMessage() + "."));
      return List.of();
    } catch (RuntimeException e) {
      report.accept(
          CheckResult.failed(
              "catalog", client.name(), "cannot list its views: " + Failures.describe(e)));
      return List.of();
    }
    List<TableName> views = listing.matching(config.watch().tables());
    report.accept(
        CheckResult.ok(
            "catalog",
            client.name(),
            "%s of %s listed %s watched"
                .formatted(
                    Text.number(views.size()),
                    Text.count(listing.tables().size(), "view"),
                    views.size() == 1 ? "is" : "are")));
    for (Listing.BlindSpot spot : listing.blindSpots()) {
      report.accept(
          CheckResult.warning(
              "catalog",
              client.name(),
              "cannot list the views in %s, so they go unseen: %s"
                  .formatted(spot.place(), spot.cause())));
    }
    return views;
  }

  private void check(CatalogClient client, TableName name, ViewReplay replay) {
    try {
      client
          .findView(name)
          .map(view -> replay.describe(new ViewHead(name, view)))
          .ifPresent(view -> judge(name.key(), view, replay));
    } catch (RuntimeException e) {
      report.accept(CheckResult.failed("view", name.key(), e));
    }
  }

  private void judge(String name, ViewInfo view, ViewReplay replay) {
    List<String> warnings = new ArrayList<>();
    if (!view.inputsComplete()) {
      warnings.add(
          "its SQL could not be followed whole, so it may read more than the %s found."
              .formatted(Text.count(view.inputs().size(), "input")));
    }
    Map<Boolean, List<String>> byConfigured =
        view.inputs().stream()
            .collect(
                Collectors.partitioningBy(
                    input -> config.catalogs().containsKey(input.split("\\.", 2)[0])));
    List<String> foreign = requireNonNull(byConfigured.get(false));
    List<String> missing =
        requireNonNull(byConfigured.get(true)).stream()
            .filter(input -> config.watch().tables().matches(input) && !replay.exists(input))
            .toList();
    if (!foreign.isEmpty()) {
      warnings.add(
          "reads %s, in no configured catalog. If that is an engine's name for one, add it to watch.catalog-aliases."
              .formatted(named(foreign)));
    }
    if (!missing.isEmpty()) {
      warnings.add(
          "reads %s, where no Iceberg table or view can be read. The view may be broken."
              .formatted(named(missing)));
    }
    if (warnings.isEmpty()) {
      report.accept(
          CheckResult.ok(
              "view",
              name,
              "version %d, %s, %s"
                  .formatted(
                      view.versionId(),
                      view.dialect(),
                      Text.count(view.inputs().size(), "input"))));
    }
    warnings.forEach(warning -> report.accept(CheckResult.warning("view", name, warning)));
  }

  private static String named(List<String> inputs) {
    return Text.firstOf(inputs, NAMED, input -> input);
  }
}
