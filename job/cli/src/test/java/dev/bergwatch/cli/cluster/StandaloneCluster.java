package dev.bergwatch.cli.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.cli.testing.FlinkApi;
import dev.bergwatch.connectors.testing.Checkout;
import dev.bergwatch.connectors.testing.Ports;
import dev.bergwatch.job.cluster.ClusterJob;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * A JobManager and TaskManagers from the Flink distribution in {@code FLINK_HOME}, each a process.
 */
final class StandaloneCluster implements AutoCloseable {
  private static final Path HOME =
      Path.of(Objects.requireNonNull(System.getenv("FLINK_HOME"), "FLINK_HOME"));
  private static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Path folder;
  private final int restPort = Ports.free();
  private Process jobManager;
  private final int jobManagerMetricsPort = Ports.free();
  private final Map<String, TaskManager> taskManagers = new LinkedHashMap<>();
  private int started;

  private record TaskManager(Process process, int metricsPort) {}

  /** Starts nothing yet. The settings are more lines of Flink's configuration. */
  StandaloneCluster(Path folder, String settings) throws IOException {
    this.folder = Files.createDirectories(folder);
    FileUtils.copyDirectory(HOME.resolve("conf").toFile(), folder.resolve("conf").toFile());
    String moduleFlags =
        Files.readAllLines(HOME.resolve("conf/config.yaml")).stream()
            .filter(line -> line.contains(" all: --add-"))
            .findFirst()
            .orElseThrow()
            .replaceFirst(" *all: ", "");
    Files.writeString(
        folder.resolve("conf/config.yaml"),
        """
        env.java.opts.all: %s -XX:TieredStopAtLevel=1 -XX:+UseSerialGC
        env.pid.dir: %s
        env.log.dir: %2$s
        io.tmp.dirs: %2$s
        rest.address: 127.0.0.1
        rest.bind-address: 127.0.0.1
        rest.port: %d
        jobmanager.rpc.address: 127.0.0.1
        jobmanager.rpc.port: %d
        jobmanager.bind-host: 127.0.0.1
        jobmanager.memory.process.size: 1200m
        taskmanager.host: 127.0.0.1
        taskmanager.bind-host: 127.0.0.1
        taskmanager.memory.process.size: 1728m
        taskmanager.numberOfTaskSlots: 1
        heartbeat.interval: 1s
        execution.checkpointing.interval: 1s
        execution.checkpointing.dir: %s
        %s
        """
            .formatted(
                moduleFlags,
                folder,
                restPort,
                Ports.free(),
                folder.resolve("checkpoints").toUri(),
                settings));
    // Flink looks for usrlib beside lib, so this cluster gets a lib of its own.
    Path lib = Files.createDirectory(folder.resolve("lib"));
    try (Stream<Path> jars = Files.list(HOME.resolve("lib"))) {
      for (Path jar : jars.toList()) {
        Files.createSymbolicLink(lib.resolve(jar.getFileName()), jar);
      }
    }
  }

  /** bergwatch's cluster jar, as {@code mvn package} left it. */
  static Path jar() throws IOException {
    try (Stream<Path> built = Files.list(Checkout.resolve("job/target"))) {
      return built
          .filter(file -> file.toString().endsWith("-cluster.jar"))
          .findFirst()
          .orElseThrow();
    }
  }

  void startSession() throws IOException {
    jobManager =
        launch(
            "jobmanager",
            "jobmanager.sh",
            "start-foreground",
            "-D",
            "metrics.reporter.prom.port=" + jobManagerMetricsPort);
  }

  /** Starts a JobManager that runs bergwatch from {@code usrlib}. Add TaskManagers afterwards. */
  void startApplication(Path config) throws IOException {
    Path installed = Files.createDirectories(folder.resolve("usrlib")).resolve("bergwatch.jar");
    if (Files.notExists(installed)) {
      Files.copy(jar(), installed);
    }
    jobManager =
        launch(
            "jobmanager" + started++,
            "standalone-job.sh",
            "start-foreground",
            "--job-classname",
            ClusterJob.class.getName(),
            "--",
            "--config",
            config.toString());
  }

  /** Waits until the present JobManager has completed one. */
  void awaitCheckpoint() {
    await()
        .atMost(PATIENCE)
        .ignoreExceptions()
        .failFast("The JobManager has ended", () -> !jobManager.isAlive())
        .until(() -> api().checkpoints() > 0);
  }

  /** With SIGKILL. */
  void killJobManager() {
    kill(jobManager);
  }

  FlinkApi api() {
    return api(restPort);
  }

  void addTaskManager() throws IOException {
    String name = "taskmanager" + started++;
    int port = Ports.free();
    taskManagers.put(
        name,
        new TaskManager(
            launch(
                name,
                "taskmanager.sh",
                "start-foreground",
                "-D",
                "taskmanager.resource-id=" + name,
                "-D",
                "metrics.reporter.prom.port=" + port),
            port));
  }

  void awaitTaskManagers() {
    await()
        .atMost(PATIENCE)
        .ignoreExceptions()
        .until(() -> registered().size() == taskManagers.size());
  }

  /** With SIGKILL. */
  void killBusyTaskManager() throws InterruptedException {
    JsonNode busy =
        registered()
            .valueStream()
            .filter(each -> each.get("freeSlots").asInt() == 0)
            .findFirst()
            .orElseThrow();
    taskManagers.remove(busy.get("id").asText()).process().destroyForcibly().waitFor();
  }

  /** Runs a script of {@code bin/} to its end, and returns what it printed. */
  String run(String script, String... arguments) throws IOException, InterruptedException {
    String name = "client" + started++;
    Process client = launch(name, script, arguments);
    boolean ended = client.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
    client.destroyForcibly();
    String output = Files.readString(folder.resolve(name + ".out"));
    assertThat(ended && client.exitValue() == 0).as(output).isTrue();
    return output;
  }

  /** What Prometheus would read from all the processes. */
  String scrape() {
    return Stream.concat(
            Stream.of(jobManagerMetricsPort),
            taskManagers.values().stream().map(TaskManager::metricsPort))
        .map(port -> api(port).text("/metrics"))
        .collect(Collectors.joining("\n"));
  }

  @Override
  public void close() {
    Stream.concat(
            Stream.ofNullable(jobManager), taskManagers.values().stream().map(TaskManager::process))
        .forEach(StandaloneCluster::kill);
  }

  private static void kill(Process process) {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }

  private JsonNode registered() {
    return EventJson.tree(api().text("/taskmanagers")).get("taskmanagers");
  }

  private Process launch(String name, String script, String... arguments) throws IOException {
    List<String> command =
        new ArrayList<>(List.of("bash", HOME.resolve("bin").resolve(script).toString()));
    command.addAll(List.of(arguments));
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(folder.resolve(name + ".out").toFile());
    builder.environment().put("FLINK_CONF_DIR", folder.resolve("conf").toString());
    builder.environment().put("FLINK_LIB_DIR", folder.resolve("lib").toString());
    return builder.start();
  }

  private static FlinkApi api(int port) {
    return new FlinkApi(URI.create("http://127.0.0.1:" + port));
  }
}
