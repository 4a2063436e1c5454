package dev.bergwatch.job.benchmarks;

import static org.awaitility.Awaitility.await;

import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A real PostgreSQL server on 127.0.0.1, from Debian's package, with its data in a new folder. */
final class Postgres implements AutoCloseable {
  static final String OWNER = "writer";

  private static final Path VERSIONS = Path.of("/usr/lib/postgresql");

  /** The server refuses to run as root. */
  private static final boolean ROOT = System.getProperty("user.name").equals("root");

  private final Path folder;
  private final int port;
  private final Process server;

  /**
   * The settings, such as {@code --fsync=on}, are the server's own. By default it does not sync.
   */
  Postgres(String... settings) throws IOException, InterruptedException {
    Path bin = newestVersion().resolve("bin");
    // Not under the benchmark's own folder, which another user may be unable to reach.
    folder = Files.createTempDirectory("bergwatch-postgres");
    if (ROOT) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    port = Loopback.freePort();
    Launch.output(
        command(bin.resolve("initdb"), "-D", "db", "-U", OWNER, "--auth=trust", "--no-sync")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start());
    Path log = folder.resolve("server.log");
    String[] usual = {"-D", "db", "-h", "127.0.0.1", "-p", "" + port, "-k", "", "-F"};
    server =
        command(bin.resolve("postgres"), ObjectArrays.concat(usual, settings, String.class))
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    await()
        .pollInSameThread()
        .atMost(Duration.ofMinutes(1))
        .until(() -> !server.isAlive() || answers());
    if (!server.isAlive()) {
      throw new IllegalStateException("PostgreSQL did not start: " + Files.readString(log));
    }
  }

  String uri() {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
  }

  Connection connect() throws SQLException {
    return DriverManager.getConnection(uri(), OWNER, "");
  }

  private boolean answers() {
    try (Connection connection = connect()) {
      return connection.isValid(0);
    } catch (SQLException notYet) {
      return false;
    }
  }

  private ProcessBuilder command(Path program, String... arguments) {
    List<String> words = new ArrayList<>();
    if (ROOT) {
      words.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
    }
    words.add(program.toString());
    words.addAll(List.of(arguments));
    return new ProcessBuilder(words).directory(folder.toFile());
  }

  private static Path newestVersion() throws IOException {
    try (Stream<Path> versions = Files.exists(VERSIONS) ? Files.list(VERSIONS) : Stream.empty()) {
      return versions
          .filter(version -> Files.exists(version.resolve("bin/initdb")))
          .max(
              Comparator.comparingDouble(version -> Double.parseDouble(version.toFile().getName())))
          .orElseThrow(
              () ->
                  new IllegalStateException(
                      "No PostgreSQL under " + VERSIONS + ": apt-get install postgresql"));
    }
  }

  /** The server waits for its clients, so close them first. */
  @Override
  public void close() throws IOException, InterruptedException {
    server.destroy();
    if (!server.waitFor(30, TimeUnit.SECONDS)) {
      server.destroyForcibly().waitFor();
    }
    Bench.delete(folder);
  }
}
