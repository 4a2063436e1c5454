package dev.bergwatch.connectors.view;

import static dev.bergwatch.connectors.catalog.CatalogCheck.expect;
import static dev.bergwatch.connectors.view.DrivenViews.lines;

import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.ViewChanged;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.TableFilter;
import java.util.List;

/** Takes a view through its life, in any catalog that keeps views. */
public final class ViewCatalogCheck {
  private ViewCatalogCheck() {}

  public static void play(Lake lake) {
    lake.create("mart.orders");
    lake.defineView("mart.old", "select id from orders", "id");
    WatchSettings all = WatchSettings.ALL;
    WatchSettings mart =
        new WatchSettings(
            new TableFilter(List.of(new Glob("lake.mart.*")), List.of()),
            all.tail(),
            all.overrides(),
            all.polling());
    try (DrivenViews views = new DrivenViews(lake).with(mart).restart()) {
      expect("the first round", lines(views.run(5)), List.of("view.discovered mart.old"));
      expect("an idle round", lines(views.run(15)), List.of());

      lake.defineView("mart.daily", "select id from orders", "id");
      lake.defineView("mart.daily", "select o.id from orders o join old using (id)", "id");
      List<Event> created = views.run(15);
      expect(
          "a new view",
          lines(created),
          List.of("view.created mart.daily", "view.changed mart.daily"));
      expect(
          "its inputs",
          created.stream()
              .filter(event -> event.type() == EventType.VIEW_CHANGED)
              .map(event -> event.decode().data(ViewChanged.class).view().inputs())
              .toList(),
          List.of(List.of("lake.mart.old", "lake.mart.orders")));

      lake.view("mart.daily").updateProperties().set("owner", "finance").commit();
      expect("a property", lines(views.restart().run(15)), List.of("view.changed mart.daily"));

      lake.renameView("mart.daily", "mart.nightly");
      expect("a rename", lines(views.run(15)), List.of("view.renamed mart.nightly"));

      lake.dropView("mart.nightly");
      lake.dropView("mart.old");
      lake.create("mart.old");
      expect(
          "drops",
          lines(views.run(30)),
          List.of("view.dropped mart.old", "view.dropped mart.nightly"));
    }
    lake.drop("mart.old");
    lake.drop("mart.orders");
  }
}
