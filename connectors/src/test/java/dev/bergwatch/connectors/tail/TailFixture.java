package dev.bergwatch.connectors.tail;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FileInfo;
import dev.bergwatch.model.event.Gap;
import dev.bergwatch.model.event.InventoryCompleted;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.RefChange;
import dev.bergwatch.model.event.SnapshotCompleted;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.VersionCompleted;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A real table in a JDBC catalog, and the words in which the tests describe its events. */
abstract class TailFixture {
  static final TailSettings LATEST = TailSettings.DEFAULT;
  static final TailSettings EARLIEST = LATEST.withStart(Start.EARLIEST);
  static final TailSettings MIRROR = LATEST.withStart(Start.INVENTORY).withResync(true);

  @TempDir Path folder;
  Lake lake;
  TestTable orders;
  private CatalogClient client;

  @BeforeEach
  void open() {
    lake = newLake();
    orders = lake.create("sales.orders");
    client = CatalogClient.open(Lake.NAME, new ConfiguredCatalog(Lake.NAME, lake.properties()));
  }

  Lake newLake() {
    return Lake.jdbc(folder);
  }

  @AfterEach
  void close() {
    client.close();
    lake.close();
  }

  TableHead head() {
    return client.load(orders.id());
  }

  /** Discovers the table now, and reads nothing yet. */
  Follower follow(TailSettings settings) {
    return new Follower(this::head, settings, false);
  }

  Follower caughtUp(TailSettings settings) {
    Follower follower = follow(settings);
    follower.poll();
    return follower;
  }

  /** The manifest that the current snapshot added. */
  String newestManifest() {
    return orders.table().currentSnapshot().allManifests(orders.table().io()).get(0).path();
  }

  void assertMirrorIsWhole(Follower follower) {
    assertThat(FileMirror.of(follower.events()).files())
        .containsExactlyInAnyOrderElementsOf(
            TestTable.paths(orders.liveFiles(orders.snapshotId())));
    assertThat(follower.events()).extracting(Event::id).doesNotHaveDuplicates();
  }

  /** Each event as its type, and what a test most needs to know of it. */
  static List<String> story(List<ChangeEvent> events) {
    return events.stream().map(event -> event.type().shortName() + gist(event.data())).toList();
  }

  static <T extends EventData> List<T> dataOf(
      List<ChangeEvent> events, EventType type, Class<T> data) {
    return events.stream()
        .filter(event -> event.type() == type)
        .map(event -> event.data(data))
        .toList();
  }

  static List<String> paths(List<ChangeEvent> events, EventType type) {
    return dataOf(events, type, FileInfo.class).stream().map(FileInfo::path).toList();
  }

  static List<Long> snapshots(List<ChangeEvent> events, EventType type) {
    return dataOf(events, type, SnapshotInfo.class).stream()
        .map(info -> Long.valueOf(info.snapshotId()))
        .toList();
  }

  static List<String> gaps(List<ChangeEvent> events) {
    return dataOf(events, EventType.GAP_DETECTED, Gap.class).stream()
        .map(gap -> gist(gap).strip())
        .toList();
  }

  private static String gist(EventData data) {
    if (data instanceof Gap gap) {
      return " " + gap.reason().name().toLowerCase(Locale.ROOT) + (gap.routine() ? " routine" : "");
    } else if (data instanceof PropertyChange property) {
      return " " + property.key() + " " + property.before() + ">" + property.after();
    } else if (data instanceof RefChange ref) {
      return " " + ref.name() + " " + ref.change().name().toLowerCase(Locale.ROOT);
    } else if (data instanceof VersionCompleted version) {
      return version.coalesced() ? " coalesced" : "";
    }
    boolean incomplete =
        (data instanceof SnapshotCompleted snapshot && !snapshot.complete())
            || (data instanceof SnapshotInfo published
                && Boolean.FALSE.equals(published.complete()))
            || (data instanceof InventoryCompleted inventory && !inventory.complete());
    return incomplete ? " incomplete" : "";
  }
}
