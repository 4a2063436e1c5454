package dev.bergwatch.sparkcheck;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** {@code bergwatch run} in a process of its own, with its feeds on stdout. */
final class RunningJob implements AutoCloseable {
  private static final ObjectMapper JSON = new ObjectMapper();

  private final Path out;
  private final Process process;

  RunningJob(Path folder, String configuration) throws IOException {
    Path config = Files.writeString(folder.resolve("bergwatch.yaml"), configuration);
    out = folder.resolve("events.ndjson");
    process =
        new ProcessBuilder(
                System.getProperty("bergwatch.launcher"), "run", "--config", config.toString())
            .directory(folder.toFile())
            .redirectOutput(out.toFile())
            .redirectError(folder.resolve("job.log").toFile())
            .start();
  }

  /** The events of one type so far. */
  List<JsonNode> events(String type) throws IOException {
    if (!process.isAlive()) {
      throw new IllegalStateException(
          "The job has ended: " + Files.readString(out.resolveSibling("job.log")));
    }
    String text = new String(Files.readAllBytes(out), StandardCharsets.UTF_8);
    List<JsonNode> events = new ArrayList<>();
    for (String line : text.substring(0, text.lastIndexOf('\n') + 1).lines().toList()) {
      if (line.contains("\"type\":\"bergwatch." + type + "\"")) {
        events.add(JSON.readTree(line));
      }
    }
    return events;
  }

  @Override
  public void close() throws InterruptedException {
    process.destroy();
    if (!process.waitFor(1, TimeUnit.MINUTES)) {
      process.destroyForcibly();
    }
  }
}
