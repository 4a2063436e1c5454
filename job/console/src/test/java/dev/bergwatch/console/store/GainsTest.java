package dev.bergwatch.console.store;

import static dev.bergwatch.model.event.MaintenanceAction.REWRITE_DATA_FILES;
import static dev.bergwatch.model.event.MaintenanceAction.REWRITE_MANIFESTS;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.console.ConsoleFixture;
import dev.bergwatch.console.TableEvents;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.MaintenanceGain;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GainsTest extends ConsoleFixture {
  private static final MaintenanceGain GAIN = new MaintenanceGain(40, 1, 4096, 1024, 3, 0);

  private final TableEvents orders = new TableEvents("db.orders");
  private final TableEvents clicks = new TableEvents("db.clicks");

  @Test
  void eachRequestCountsOnceHoweverOftenItIsResolved() {
    Event cured = orders.cured(REWRITE_DATA_FILES, GAIN);
    console.send(orders.request(EventType.MAINTENANCE_REQUESTED, 1), cured, cured);
    console.send(cured, clicks.cured(REWRITE_DATA_FILES, GAIN));
    console.send(
        orders.after(Duration.ofSeconds(1)).cured(REWRITE_DATA_FILES, GAIN.plus(GAIN)),
        new TableEvents("db.many").cured(REWRITE_MANIFESTS, new MaintenanceGain(60, 2, 9, 8, 0, 0)),
        new TableEvents("db.unknown").cured());

    assertThat(sum("", "files")).containsExactly(2L, 80L, 2L, 8192L, 2048L, 6L, 0L);
    assertThat(sum("", "manifests")).containsExactly(1L, 60L, 2L, 9L, 8L, 0L, 0L);
    assertThat(sum("?table=lake.db.clicks", "files")).startsWith(1L, 40L);
    assertThat(console.all("maintenance?state=closed", "/gain/files_before")).containsExactly("40");
    assertThat(console.page("/maintenance?state=closed"))
        .contains("−78", "80 → 2", "−6.0 KiB", "−58")
        .contains("cured, 40 data files → 1, 3 delete files → 0, 4.0 KiB → 1.0 KiB");
  }

  @Test
  void sumsFollowRetention() {
    console.send(orders.created(), orders.cured(REWRITE_DATA_FILES, GAIN));
    console.now = console.now.plus(Duration.ofDays(2));
    console.send(clicks.cured(REWRITE_DATA_FILES, GAIN));

    console.store.expire(Duration.ofDays(1));

    assertThat(sum("", "files")).containsExactly(1L, 40L, 1L, 4096L, 1024L, 3L, 0L);
  }

  @Test
  void aResolutionThatOvertakesARenameStaysWithItsTable() {
    console.send(orders.created());
    Event renamed = orders.renamed("db.sales");
    console.send(orders.cured(REWRITE_DATA_FILES, GAIN));
    console.send(renamed);

    assertThat(sum("?table=lake.db.sales", "files")).startsWith(1L, 40L);
    assertThat(sum("", "files")).startsWith(1L, 40L);
  }

  @Test
  void anAbsurdFigureIsLeftOut() {
    console.send(
        orders.cured(REWRITE_DATA_FILES, new MaintenanceGain(1, 1, Long.MAX_VALUE, 1, 0, 0)));

    assertThat(sum("", "files")).containsOnly(0L);
    assertThat(console.page("/maintenance")).doesNotContain("id=\"gains\"");
  }

  @Test
  void aRequestShowsTheOtherEnginesAsText() {
    console.send(orders.created(), orders.request(EventType.MAINTENANCE_REQUESTED, 1));

    for (String page : List.of("/maintenance", "/tables/lake.db.orders")) {
      assertThat(console.page(page))
          .contains(
              "CALL lake.system",
              "Trino: Mind.",
              "SET SESSION x; ALTER TABLE &lt;db.orders&gt;",
              "Not in Athena: It cannot.");
    }
  }

  private List<Long> sum(String filter, String kind) {
    JsonNode sum = console.api("maintenance/gains" + filter).get(kind);
    return Stream.of(("requests, " + GainRows.each("#")).split(", "))
        .map(name -> sum.get(name).asLong())
        .toList();
  }
}
