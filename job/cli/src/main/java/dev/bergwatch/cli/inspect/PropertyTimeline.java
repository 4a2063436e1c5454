package dev.bergwatch.cli.inspect;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.bergwatch.analysis.history.VersionRow;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.analysis.text.DescribedChange;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.cli.terminal.TextTable;
import dev.bergwatch.model.event.PropertyChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Keeps, of a table's versions, those in which one property changed or cannot be known. */
final class PropertyTimeline {
  private final String key;
  private final List<Item> items = new ArrayList<>();
  private boolean started;

  /**
   * A version, with the property as it left it.
   *
   * @param change {@code initial}, {@code added}, {@code updated}, {@code removed} or {@code
   *     unknown}
   */
  record Item(
      @JsonUnwrapped VersionRow version, String key, @Nullable String value, String change) {}

  PropertyTimeline(String key) {
    this.key = key;
  }

  void add(VersionRow row) {
    Map<String, String> properties = row.properties();
    if (properties == null) {
      items.add(new Item(row, key, null, "unknown"));
      return;
    }
    // By the changes and not by the values, so that a masked value's change shows too.
    Optional<String> change =
        DescribedChange.dataOf(row.changesOrNone(), PropertyChange.class)
            .filter(property -> property.key().equals(key))
            .map(property -> Values.name(property.change()))
            .findAny();
    if (change.isPresent() || !started) {
      items.add(new Item(row, key, properties.get(key), change.orElse("initial")));
    }
    started = true;
  }

  List<Item> items() {
    return items;
  }

  static void row(TextTable table, Item item) {
    VersionRow version = item.version();
    String absent =
        version.properties() == null ? "(file " + version.status().word() + ")" : "(not set)";
    table
        .newRow()
        .left("TIME (UTC)", Text.time(version.ref().lastUpdatedMs()))
        .left("VERSION", version.label())
        .left("CHANGE", item.change() + (version.coalesced() ? " " + VersionRow.COALESCED : ""))
        .left("VALUE", item.value() == null ? Style.DIM.of(absent) : item.value());
  }
}
