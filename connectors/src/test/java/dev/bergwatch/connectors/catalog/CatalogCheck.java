package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.detect.NessieSweepCheck;
import dev.bergwatch.connectors.detect.SweepCheck;
import dev.bergwatch.connectors.tail.Replay;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.connectors.view.ViewCatalogCheck;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FileInfo;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.PropertyChange;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/**
 * Takes a table through its life in a catalog that runs elsewhere; see {@code .ci/checks}. It uses
 * no test library, so that its class path can be just what users are told to install.
 */
public final class CatalogCheck {
  private CatalogCheck() {}

  /** Takes what {@link #lakeOf} does. */
  public static void main(String[] arguments) throws IOException {
    try (Lake lake = lakeOf(List.of(arguments));
        CatalogClient client =
            CatalogClient.open(Lake.NAME, new ConfiguredCatalog(Lake.NAME, lake.properties()))) {
      String type = lake.properties().get("type");
      play(lake, client, "glue".equals(type));
      SweepCheck.play(lake);
      if (!"glue".equals(type)) {
        ViewCatalogCheck.play(lake);
      }
      if ("nessie".equals(type)) {
        NessieSweepCheck.play(lake, Path.of(System.getProperty("access")));
      }
    }
  }

  /**
   * The catalog's properties as {@code key=value}; {@code writer.key=value} is for commits only.
   */
  public static Lake lakeOf(List<String> arguments) {
    Map<String, String> reader = new HashMap<>();
    Map<String, String> writer = new HashMap<>();
    for (String argument : arguments) {
      String[] property = argument.replaceFirst("^writer\\.", "").split("=", 2);
      (argument.startsWith("writer.") ? writer : reader).put(property[0], property[1]);
    }
    return new Lake(reader, writer);
  }

  private static void play(Lake lake, CatalogClient client, boolean glue) {
    TableName name = TableName.parse(Lake.NAME, "sales.orders");
    TestTable orders = lake.create(name.subject());
    Listing listing = client.list(prefix -> true);
    expect("the listing", listing, new Listing(Set.of(name), List.of()));
    String token = ((Poll.Found) client.poll(name, null)).token();
    expect("an idle poll", client.poll(name, token), new Poll.Unchanged());

    List<DataFile> files = new ArrayList<>(orders.append(2));
    orders.set("a", "1");
    orders.unset("a");
    files.addAll(orders.append(1));
    Poll.Found changed = (Poll.Found) client.poll(name, token);
    expect(
        "the files",
        replay(changed, EventType.FILE_ADDED, FileInfo.class, FileInfo::path),
        TestTable.paths(files));
    expect(
        "the properties",
        replay(changed, EventType.PROPERTY_CHANGED, PropertyChange.class, PropertyChange::key),
        List.of("a", "a"));
    expect("the gaps", replay(changed, EventType.GAP_DETECTED, Gap.class, Gap::detail), List.of());

    orders.table().io().deleteFile(orders.table().currentSnapshot().manifestListLocation());
    expect(
        "the gaps after a loss",
        replay(changed, EventType.GAP_DETECTED, Gap.class, Gap::reason),
        List.of(Gap.Reason.FILES_UNAVAILABLE));

    TestTable renamed = lake.rename(name.subject(), "sales.sold");
    expect("the old name", client.poll(name, changed.token()), new Poll.Missing());
    expect("the UUID under the new name", client.load(renamed.id()).uuid(), changed.head().uuid());
    lake.drop("sales.sold");
    expect("the tables after a drop", client.list(prefix -> true).tables(), Set.of());
    if (glue) {
      TestTable hyphens = lake.create("my-db.web-orders");
      expect("a name with hyphens", client.load(hyphens.id()).uuid(), hyphens.uuid());
    }
  }

  private static <T extends EventData> List<Object> replay(
      Poll.Found poll, EventType type, Class<T> data, Function<T, Object> field) {
    List<Event> events = new ArrayList<>();
    Replay.run(poll.head(), TailSettings.DEFAULT.withStart(Start.EARLIEST), events::add);
    return events.stream()
        .filter(event -> event.type() == type)
        .map(event -> field.apply(event.decode().data(data)))
        .toList();
  }

  public static void expect(String what, @Nullable Object actual, @Nullable Object expected) {
    if (!Objects.equals(actual, expected)) {
      throw new AssertionError(what + ": expected " + expected + ", but got " + actual);
    }
  }
}
