package dev.bergwatch.job.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterJobTest {
  @TempDir Path folder;

  @Test
  void takesTheConfigurationAndNothingElse() {
    assertThat(ClusterJob.configFile(List.of("--config", "a b.yaml")))
        .isEqualTo(Path.of("a b.yaml"));
    assertThat(ClusterJob.configFile(List.of("--config=a.yaml"))).isEqualTo(Path.of("a.yaml"));
    assertThatThrownBy(() -> ClusterJob.configFile(List.of("--config", "a.yaml", "-p", "2")))
        .hasMessageContaining("before it");
  }

  @Test
  void aBadConfigurationStopsItBeforeAnythingIsSubmitted() throws IOException {
    Path file = Files.writeString(folder.resolve("job.yaml"), "wach: {}\n");

    assertThatThrownBy(() -> ClusterJob.main(new String[] {"--config", file.toString()}))
        .hasMessageContainingAll(
            "no catalog is named", "job.yaml:1: wach: unknown setting. Did you mean watch?");
  }
}
