package dev.bergwatch.cli.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.bergwatch.cli.command.Bergwatch;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** {@code bergwatch run} as a process of its own, with its stderr in a file. */
public final class JobProcess implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(4);
  private static final Pattern WEB_UI = Pattern.compile("web UI is at (\\S+)");

  private final Process process;
  private final Path log;

  /** The configuration is as for {@link RunningJob#start}. */
  public JobProcess(Path folder, String yaml, Map<String, String> environment, String... options) {
    this("run", folder, yaml, environment, options);
  }

  /** {@code bergwatch console} in its place. */
  public static JobProcess console(Path folder, String yaml) {
    return new JobProcess("console", folder, yaml, Map.of());
  }

  private JobProcess(
      String subcommand,
      Path folder,
      String yaml,
      Map<String, String> environment,
      String... options) {
    try {
      Path configuration = RunningJob.configuration(folder, yaml);
      List<String> command = new ArrayList<>();
      command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
      command.addAll(List.of("-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"));
      // A killed process cannot delete its temporary files.
      command.add("-Djava.io.tmpdir=" + Files.createDirectories(folder.resolve("tmp")));
      command.addAll(
          List.of(Bergwatch.class.getName(), subcommand, "--config", configuration.toString()));
      command.addAll(List.of(options));
      log = Files.createTempFile(folder, "run", ".log");
      ProcessBuilder builder =
          new ProcessBuilder(command)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .redirectError(log.toFile());
      builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
      builder.environment().putAll(environment);
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public String log() {
    try {
      return new String(Files.readAllBytes(log), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits until the job is submitted. The configuration must have {@code web-ui-port}. */
  public FlinkApi api() {
    awaitThat("the web UI's address", () -> WEB_UI.matcher(log()).find());
    return new FlinkApi(
        URI.create(WEB_UI.matcher(log()).results().findFirst().orElseThrow().group(1)));
  }

  /** Waits for something that the job must stay alive to bring about. */
  public void awaitThat(String what, BooleanSupplier condition) {
    await(what)
        .atMost(PATIENCE)
        .pollInSameThread()
        // A process that is ending refuses connections; its log says more than that.
        .ignoreException(UncheckedIOException.class)
        .failFast(this::assertAlive)
        .until(condition::getAsBoolean);
  }

  public void assertAlive() {
    assertThat(process.isAlive()).as(() -> "the job is alive; its log:\n" + log()).isTrue();
  }

  /** Sends SIGTERM, and returns the exit code. */
  public int terminate() {
    process.destroy();
    return exitCode();
  }

  public int exitCode() {
    return process.onExit().orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS).join().exitValue();
  }

  /** Sends SIGKILL. */
  @Override
  public void close() {
    process.destroyForcibly();
    exitCode();
  }
}
