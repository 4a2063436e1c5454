package dev.bergwatch.job.benchmarks;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.bergwatch.job.cluster.ClusterJob;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/**
 * An application cluster on 127.0.0.1 from the distribution in {@code FLINK_HOME}: two TaskManagers
 * of one slot, each a process.
 */
final class FlinkCluster implements AutoCloseable {
  private static final int TASK_MANAGERS = 2;

  private final Path home =
      Path.of(
          requireNonNull(
              System.getenv("FLINK_HOME"), "Set FLINK_HOME to what .ci/install-flink prints"));
  private final Path folder;
  private final List<String> options;
  private final List<JobProcess> taskManagers = new ArrayList<>();

  FlinkCluster(Path folder) throws IOException {
    this.folder = Files.createDirectories(folder);
    this.options =
        List.of(
            "-Drest.bind-address=127.0.0.1",
            "-Drest.port=" + Loopback.freePort(),
            "-Djobmanager.bind-host=127.0.0.1",
            "-Djobmanager.rpc.port=" + Loopback.freePort(),
            "-Dtaskmanager.bind-host=127.0.0.1",
            "-Dtaskmanager.numberOfTaskSlots=1",
            "-Dparallelism.default=" + TASK_MANAGERS,
            "-Dio.tmp.dirs=" + folder,
            "-Dexecution.checkpointing.dir=" + folder.resolve("checkpoints").toUri());
    for (int i = 0; i < TASK_MANAGERS; i++) {
      taskManagers.add(new JobProcess(script("taskmanager.sh")));
    }
  }

  /** The JobManager, which runs the cluster jar that {@code mvn package} left. */
  ProcessBuilder jobManager(Path config) throws IOException {
    try (DirectoryStream<Path> jars =
        Files.newDirectoryStream(Bench.CHECKOUT.resolve("job/target"), "*-cluster.jar")) {
      String jar =
          Streams.stream(jars)
              .findFirst()
              .orElseThrow(() -> new IllegalStateException("No cluster jar: run mvn package first"))
              .toUri()
              .toString();
      return script(
          "standalone-job.sh",
          "--jars",
          jar,
          "--job-classname",
          ClusterJob.class.getName(),
          "--",
          "--config",
          config.toString());
    }
  }

  private ProcessBuilder script(String name, String... arguments) {
    List<String> program =
        new ArrayList<>(
            List.of("bash", home.resolve("bin").resolve(name).toString(), "start-foreground"));
    program.addAll(options);
    ProcessBuilder process = Launch.process(program, arguments);
    process.environment().put("FLINK_LOG_DIR", folder.toString());
    return process;
  }

  @Override
  public void close() throws InterruptedException {
    for (JobProcess each : taskManagers) {
      each.stop();
    }
  }
}
