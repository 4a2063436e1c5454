package dev.bergwatch.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.cli.testing.JobProcess;
import dev.bergwatch.connectors.testing.Lake;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FailingCheckpointsTest {
  @TempDir Path folder;

  @Test
  void theLogGivesTheCauseAndTheJobGoesOnOnceItIsGone() throws IOException {
    try (Lake lake = Lake.hadoop(folder)) {
      lake.create("sales.orders");
      try (JobProcess job = new JobProcess(folder, lake.yaml(), Map.of())) {
        Path run = folder.resolve("state/bergwatch-run-1");
        job.awaitThat("a checkpoint", () -> Files.exists(run.resolve("saved")));

        // A file where the next checkpoints need their folders.
        for (int id = 1; id <= 1000; id++) {
          run.resolve("chk-" + id).toFile().createNewFile();
        }
        job.awaitThat("a restart", () -> job.log().contains("restarts"));

        assertThat(job.log())
            .containsPattern("WARN A checkpoint failed: .*bergwatch-run-1/chk-\\d+")
            .contains("it could not save a new one in " + run)
            .doesNotContain("\tat ", "SLF4J");

        for (int id = 1; id <= 1000; id++) {
          if (Files.isRegularFile(run.resolve("chk-" + id))) {
            Files.delete(run.resolve("chk-" + id));
          }
        }
        job.awaitThat("the recovery", () -> job.log().contains("The job has recovered"));
      }
    }
  }
}
