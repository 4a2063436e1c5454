package dev.bergwatch.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.Ports;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.EventType;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Alerts that wait for an author who never comes, in the real job. */
class AuthorWaitTest {
  @Test
  void noneIsLostAtAStopAtTheEndOrWhenAuthorsAreSwitchedOnAndOff(@TempDir Path folder)
      throws IOException {
    try (Lake lake = Lake.jdbc(folder)) {
      TestTable orders = lake.create("sales.orders");
      String without = lake.yaml() + RunningJob.QUICK_WATCH;
      String with =
          without
              + """
              http: {port: %d}
              notifications: {hook: {format: plain}}
              alerts: {author-wait: 1h}
              """
                  .formatted(Ports.free());
      Path home = folder.resolve("job");
      RunningJob.once(home, without);

      orders.set("gc.enabled", "false");
      assertThat(alerts(RunningJob.once(home, with))).containsExactly("gc.enabled");

      orders.set("write.wap.enabled", "true");
      try (RunningJob stopped = RunningJob.start(home, with)) {
        stopped.awaitPrinted(EventType.VERSION_COMPLETED, 1);
        stopped.stop();
        assertThat(alerts(stopped)).isEmpty();
      }

      orders.set("write.upsert.enabled", "true");
      assertThat(alerts(RunningJob.once(home, without + "parallelism: 2\n")))
          .containsExactly("write.wap.enabled", "write.upsert.enabled");
    }
  }

  private static List<String> alerts(RunningJob job) {
    return job.printed().stream()
        .filter(event -> event.type() == EventType.ALERT_RAISED)
        .map(event -> event.data(Alert.class).item())
        .toList();
  }
}
