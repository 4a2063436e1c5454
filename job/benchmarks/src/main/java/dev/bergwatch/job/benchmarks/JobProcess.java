package dev.bergwatch.job.benchmarks;

import dev.bergwatch.connectors.concurrent.Threads;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** One life of {@code bergwatch run}: its log, its heap and its end. */
final class JobProcess {
  private static final Duration TIME_TO_STOP = Duration.ofMinutes(2);

  private final long startNanos = System.nanoTime();
  private final Process process;
  private final Queue<String> log = new ConcurrentLinkedQueue<>();
  private volatile double secondsToCatchUp = Double.NaN;

  JobProcess(ProcessBuilder command) throws IOException {
    process = command.redirectErrorStream(true).start();
    Threads.named("log")
        .newThread(() -> process.inputReader(StandardCharsets.UTF_8).lines().forEach(this::note))
        .start();
  }

  private void note(String line) {
    log.add(line);
    if (!isCaughtUp() && line.contains("Caught up")) {
      secondsToCatchUp = Bench.secondsSince(startNanos);
    }
  }

  boolean isAlive() {
    return process.isAlive();
  }

  boolean isCaughtUp() {
    return !Double.isNaN(secondsToCatchUp);
  }

  /** From the start of the process until it logged so. */
  double secondsToCatchUp() {
    return secondsToCatchUp;
  }

  Duration cpu() {
    return process.info().totalCpuDuration().orElseThrow();
  }

  String log() {
    return String.join("\n", log);
  }

  /** The live objects, after a full collection. */
  long heapBytes() throws IOException, InterruptedException {
    String histogram =
        Launch.output(
            new ProcessBuilder(
                    Launch.jdkTool("jcmd"), Long.toString(process.pid()), "GC.class_histogram")
                .start());
    Matcher total = Pattern.compile("Total +\\d+ +(\\d+)").matcher(histogram);
    if (!total.find()) {
      throw new IllegalStateException("jcmd gave no histogram: " + histogram);
    }
    return Long.parseLong(total.group(1));
  }

  /** Whether SIGTERM was enough. */
  boolean stop() throws InterruptedException {
    // Process.destroy would also close the pipe that the job still logs to.
    process.toHandle().destroy();
    boolean ended = process.waitFor(TIME_TO_STOP.toSeconds(), TimeUnit.SECONDS);
    if (!ended) {
      process.destroyForcibly().waitFor();
    }
    return ended;
  }
}
