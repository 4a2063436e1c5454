package dev.bergwatch.sparkcheck;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** {@code bergwatch run} in a process of its own, with its feeds on stdout. */
final class RunningJob implements AutoCloseable {
  /** The launcher may have to build first. */
  static final Duration START = Duration.ofMinutes(8);

  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path out;
  private final Path log;
  private final Process process;

  /** A second job in the same folder restores the first one's state. */
  RunningJob(Path folder, String configuration, String... flags) throws IOException {
    Path config = Files.writeString(folder.resolve("bergwatch.yaml"), configuration);
    out = Files.createTempFile(folder, "events", ".ndjson");
    log = Files.createTempFile(folder, "job", ".log");
    List<String> command =
        new ArrayList<>(
            List.of(
                System.getProperty("bergwatch.launcher"), "run", "--config", config.toString()));
    command.addAll(List.of(flags));
    process =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(log.toFile())
            .start();
  }

  /** The events of one type from a job that ends by itself. */
  static List<JsonNode> once(Path folder, String configuration, String type)
      throws IOException, InterruptedException {
    try (RunningJob job = new RunningJob(folder, configuration, "--once")) {
      boolean ended = job.process.waitFor(START.toSeconds(), TimeUnit.SECONDS);
      assertThat(ended).as("The job has ended").isTrue();
      return job.events(type);
    }
  }

  /** Every line so far. */
  List<JsonNode> events() throws IOException {
    if (!process.isAlive() && process.exitValue() != 0) {
      throw new IllegalStateException("The job has failed: " + Files.readString(log));
    }
    String text = new String(Files.readAllBytes(out), StandardCharsets.UTF_8);
    List<JsonNode> events = new ArrayList<>();
    for (String line : text.substring(0, text.lastIndexOf('\n') + 1).lines().toList()) {
      events.add(JSON.readTree(line));
    }
    return events;
  }

  /** The events of one type so far. */
  List<JsonNode> events(String type) throws IOException {
    return events().stream()
        .filter(event -> event.path("type").asText().equals("bergwatch." + type))
        .toList();
  }

  @Override
  public void close() throws InterruptedException {
    process.destroy();
    if (!process.waitFor(1, TimeUnit.MINUTES)) {
      process.destroyForcibly();
    }
  }
}
