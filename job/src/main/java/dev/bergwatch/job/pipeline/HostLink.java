package dev.bergwatch.job.pipeline;

import dev.bergwatch.connectors.source.config.Monitoring;
import java.io.Serializable;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * How the operators of an in-process run reach the command that hosts them. Flink serializes
 * operators even within one process, so they carry an id and look their host up.
 */
public record HostLink(String id) implements Serializable, AutoCloseable {

  /** On a cluster, where lines go to a task manager's stdout and nobody waits for a catch-up. */
  static final HostLink NONE = new HostLink("");

  /** One entry for each run under way. */
  private static final Map<String, Host> HOSTS = new ConcurrentHashMap<>();

  private static final Host CLUSTER =
      new Host(
          new SystemOut(), Optional::empty, new CompletableFuture<>(), new CompletableFuture<>());

  /**
   * @param onCaughtUp runs once, when tables and views both have
   */
  @SuppressWarnings("FutureReturnValueIgnored") // Neither future fails.
  public static HostLink open(
      LineOutput output, Consumer<List<String>> onCaughtUp, Monitoring.Metrics metrics) {
    HostLink link = new HostLink(UUID.randomUUID().toString());
    Host host = new Host(output, metrics, new CompletableFuture<>(), new CompletableFuture<>());
    host.tables()
        .thenAcceptBoth(
            host.views(),
            (tables, views) ->
                onCaughtUp.accept(Stream.concat(tables.stream(), views.stream()).toList()));
    HOSTS.put(link.id, host);
    return link;
  }

  LineOutput output() {
    return HOSTS.getOrDefault(id, CLUSTER).output();
  }

  void tablesCaughtUp(List<String> troubles) {
    HOSTS.getOrDefault(id, CLUSTER).tables().complete(troubles);
  }

  void viewsCaughtUp(List<String> troubles) {
    HOSTS.getOrDefault(id, CLUSTER).views().complete(troubles);
  }

  Optional<String> metrics() {
    return HOSTS.getOrDefault(id, CLUSTER).metrics().scrape();
  }

  @Override
  public void close() {
    HOSTS.remove(id);
  }

  private record Host(
      LineOutput output,
      Monitoring.Metrics metrics,
      CompletableFuture<List<String>> tables,
      CompletableFuture<List<String>> views) {}

  private static final class SystemOut implements LineOutput {
    @Override
    public void println(byte[] line) {
      // One write, so that the lines of two tasks do not mix.
      byte[] whole = Arrays.copyOf(line, line.length + 1);
      whole[line.length] = '\n';
      System.out.write(whole, 0, whole.length);
    }

    @Override
    public void flush() {
      if (System.out.checkError()) {
        throw new IllegalStateException("Cannot write to stdout");
      }
    }
  }
}
