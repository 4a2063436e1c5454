package dev.bergwatch.cli.demo;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.cli.terminal.Terminal;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DemoTest {
  @Test
  void tellsTheWholeStoryAndEndsCleanly(@TempDir Path folder) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    CompletableFuture<Void> stop = new CompletableFuture<>();
    CompletableFuture<Void> demo =
        CompletableFuture.runAsync(
            () -> new Demo(new Terminal(out, err, false, false), folder, stop).run(null),
            task -> new Thread(task).start());

    try {
      await()
          .atMost(Duration.ofMinutes(2))
          .until(() -> demo.isDone() || text(out).contains("That was the story"));
    } finally {
      stop.complete(null);
      demo.join();
    }

    assertThat(text(out))
        .containsSubsequence(
            "Console        http://127.0.0.1:",
            "Kafka broker   127.0.0.1:",
            "Flink web UI   http://127.0.0.1:",
            "table.created",
            "file.added",
            "lineage  ",
            "property.changed",
            "alert.raised",
            "schema.changed",
            "ref.changed",
            "alert.raised",
            "maintenance.requested",
            "file.removed",
            "maintenance.resolved",
            "partition.ready",
            "view.created",
            "view.created",
            "schema.changed")
        .containsPattern(
            "breaking-schema.*country dropped. Downstream: lake.finance.revenue, lake.sales.by_country")
        .contains(
            "view-broken: 2 views are broken, since the column country was dropped: lake.sales.by_country, lake.finance.top_markets")
        .containsPattern("alert.raised.* sane-total, by refund-job: total reaches -")
        .containsPattern("partition.ready.* ordered_at_day=.*, by watermark")
        .containsPattern("alert.raised.* by migration-script: .*gc.enabled")
        .containsPattern("alert.raised.* main-rewritten, by repair-job: ")
        .doesNotContain("gap.detected", "table.failed");
    assertThat(text(err)).isEmpty();
  }

  private static String text(ByteArrayOutputStream stream) {
    return stream.toString(StandardCharsets.UTF_8);
  }
}
