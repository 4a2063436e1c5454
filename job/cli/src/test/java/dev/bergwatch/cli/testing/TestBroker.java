package dev.bergwatch.cli.testing;

import dev.bergwatch.cli.demo.EmbeddedBroker;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.flink.util.FileUtils;
import org.apache.kafka.clients.admin.Admin;

/** A real broker that the tests of one JVM share, each under a topic prefix of its own. */
public final class TestBroker {
  private static final AtomicInteger PREFIXES = new AtomicInteger();
  private static EmbeddedBroker shared;

  private TestBroker() {}

  /** Do not stop it. Its folder is under the module's {@code target}. */
  public static synchronized EmbeddedBroker shared() {
    if (shared == null) {
      try {
        Path folder =
            Files.createTempDirectory(Files.createDirectories(Path.of("target")), "broker");
        shared =
            EmbeddedBroker.start(
                folder,
                Map.of("transaction.abort.timed.out.transaction.cleanup.interval.ms", "200"));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> remove(folder)));
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    return shared;
  }

  /**
   * The {@code kafka} section of a configuration, with topics that no other test has. Settings of
   * that section may be appended, indented by two spaces.
   */
  public static String yaml() {
    return """
        kafka:
          bootstrap.servers: %s
          topics: {prefix: test%d., partitions: 2}
        """
        .formatted(shared().bootstrapServers(), PREFIXES.incrementAndGet());
  }

  public static Admin admin() {
    return Admin.create(Map.of("bootstrap.servers", shared().bootstrapServers()));
  }

  private static void remove(Path folder) {
    shared.close();
    FileUtils.deleteDirectoryQuietly(folder.toFile());
  }
}
