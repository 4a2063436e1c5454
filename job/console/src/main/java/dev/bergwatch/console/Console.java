package dev.bergwatch.console;

import com.google.common.net.InetAddresses;
import dev.bergwatch.analysis.settings.ConsoleSettings;
import dev.bergwatch.connectors.control.CommandSender;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.console.ingest.Describer;
import dev.bergwatch.console.ingest.Ingester;
import dev.bergwatch.console.store.Database;
import dev.bergwatch.console.store.Latest;
import dev.bergwatch.console.store.Store;
import dev.bergwatch.console.web.Site;
import dev.bergwatch.console.web.WebServer;
import dev.bergwatch.model.policy.Masking;
import java.net.InetAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;

/** A running console. It shares nothing with the job but the topics. */
public final class Console implements AutoCloseable {
  private final Database database;
  private final Ingester ingester;
  private final WebServer server;
  private final URI address;

  /**
   * What the console needs of the job's configuration.
   *
   * @param freshnessRules the names of the rules whose alerts say that a table is stale
   */
  public record Job(
      KafkaSettings kafka,
      Masking masking,
      List<String> freshnessRules,
      Duration checkpointInterval,
      Path stateDir) {}

  private Console(Database database, ConsoleSettings settings, Job job, InstantSource clock) {
    Store store = new Store(database, job.masking(), clock);
    Describer describer =
        new Describer(
            store,
            () ->
                database.read(
                    handle -> Latest.job(handle, clock.instant(), job.checkpointInterval())),
            () -> CommandSender.describe(job.kafka(), "console", clock),
            clock);
    this.database = database;
    this.ingester = new Ingester(job.kafka(), store, describer, settings.retention(), clock);
    this.server =
        new WebServer(
            settings,
            new Site(
                database, ingester::status, job.freshnessRules(), job.checkpointInterval(), clock));
    InetAddress bound = InetAddresses.forString(settings.bind());
    this.address =
        URI.create(
            "http://%s:%d/"
                .formatted(
                    bound.isAnyLocalAddress() ? "127.0.0.1" : InetAddresses.toUriString(bound),
                    server.port()));
    ingester.start();
  }

  /**
   * Returns once it listens. Kafka need not be up: the pages then say so, and show what is stored.
   *
   * @throws SetupException if the database or the port cannot be used
   */
  public static Console start(ConsoleSettings settings, Job job, InstantSource clock) {
    Database database = Database.open(settings, job.stateDir());
    try {
      return new Console(database, settings, job, clock);
    } catch (RuntimeException e) {
      database.close();
      throw e;
    }
  }

  /** Where it listens. */
  public URI address() {
    return address;
  }

  @Override
  public void close() {
    server.close();
    ingester.close();
    database.close();
  }
}
