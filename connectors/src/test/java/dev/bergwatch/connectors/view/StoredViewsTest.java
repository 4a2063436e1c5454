package dev.bergwatch.connectors.view;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.model.digest.PropertyValue;
import dev.bergwatch.model.event.ColumnLineage;
import dev.bergwatch.model.event.ColumnRead;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.ViewInfo;
import dev.bergwatch.model.event.Writer;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The files were written from these values, and are never written again. */
class StoredViewsTest {
  private static final ColumnRead ID = new ColumnRead("id", List.of("lake.sales.orders"));
  private static final ViewInfo VIEW =
      new ViewInfo(
          3,
          "SELECT max(id) FROM orders",
          false,
          "spark",
          Map.of("trino", "SELECT max(\"id\") FROM orders"),
          "lake",
          List.of("sales"),
          EventJson.tree("{\"type\":\"struct\",\"schema-id\":0,\"fields\":[]}"),
          "s3://lake/sales/last",
          Map.of("token", "***"),
          Writer.of(Map.of("engine-name", "spark", "engine-version", "4.1.2")),
          ID.inputs(),
          true,
          List.of(ID),
          List.of(
              new ColumnLineage("last", ColumnLineage.Transformation.AGGREGATION, List.of(ID))));
  private static final ViewCursor CURSOR =
      new ViewCursor(
          "id",
          TableName.parse("lake", "sales.last"),
          "uuid",
          "s3://lake/sales/last/metadata/2.gz.metadata.json",
          List.of(-1L, 7L),
          "settings",
          new ViewLog.Entry(1_000, 3, 1),
          2,
          900,
          "definition",
          Map.of("token", new PropertyValue("hash", true)),
          VIEW);

  @Test
  void aViewOfFormat1() throws IOException {
    assertThat(ViewCursor.CODEC.decode(1, frozen("view-v1.bin"))).isEqualTo(CURSOR);
  }

  @Test
  void aWatcherOfFormat1() throws IOException {
    Event waiting = CURSOR.scope(2_000, "drop").event(EventType.VIEW_DROPPED, VIEW);
    Event uncommitted = CURSOR.scope(1_000, "first").event(EventType.VIEW_CREATED, VIEW);

    WatcherState state = WatcherState.CODEC.decode(1, frozen("view-watcher-v1.bin"));

    assertThat(state.catalogs())
        .isEqualTo(Map.of("lake", new CatalogProgress("globs", 500, true, "refused")));
    assertThat(state.outbox().waiting()).map(Event::decode).containsExactly(waiting.decode());
    assertThat(state.outbox().uncommitted()).map(Event::id).containsExactly(uncommitted.id());
    assertThat(state.outbox().uncommittedSinceMs()).isEqualTo(1_500);
    assertThat(state.describeId()).isEqualTo("describe");
    assertThat(state.undescribed()).containsExactly("id");
  }

  private static byte[] frozen(String name) throws IOException {
    try (InputStream in = StoredViewsTest.class.getResourceAsStream("/state/" + name)) {
      return in.readAllBytes();
    }
  }
}
