package dev.bergwatch.job.benchmarks;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of the benchmarks. */
@Command(
    name = "job/benchmarks/run",
    mixinStandardHelpOptions = true,
    description = "Runs benchmarks. Exits with 1 if a target is missed or an output is incomplete.")
public final class Benchmarks implements Callable<Integer> {

  private interface Body {
    void run(Bench bench) throws Exception;
  }

  @SuppressWarnings("ImmutableEnumChecker") // Method references hold no state.
  enum Benchmark {
    PREPARE(bench -> new Fixtures(bench).prepareAll()),
    SMALL(Replays::small),
    FILES(Replays::files),
    TOTALS(Replays::totals),
    SCALING(Replays::scaling),
    TENFOLD(Replays::tenfold),
    VERSIONS(Replays::versions),
    HISTORY(LongHistory::run),
    S3(Replays::overS3),
    KAFKA(KafkaThroughput::atLeastOnce),
    EXACTLY_ONCE(KafkaThroughput::exactlyOnce),
    CLUSTER(KafkaThroughput::onCluster),
    BUSY(BusyLake::run),
    LATENCY(CommitLatency::run),
    FLEET(Fleet::run),
    NOTIFICATIONS(Notifications::run),
    SWEEPS(Sweeps::run),
    SOAK(Soak::run),
    CONSOLE(ConsoleLoad::onSqlite),
    CONSOLE_POSTGRES(ConsoleLoad::onPostgres);

    private final Body body;

    Benchmark(Body body) {
      this.body = body;
    }
  }

  @Parameters(paramLabel = "NAME", description = "Any of ${COMPLETION-CANDIDATES}. Default: all.")
  private List<Benchmark> chosen = List.of(Benchmark.values());

  @Option(
      names = "--scale",
      description = "The share of the full sizes, such as 0.1. The targets are meant for 1.")
  private double scale = 1;

  @Option(
      names = "--work",
      description = "Where tables are kept between runs. Default: target/benchmarks.")
  private Path work = Bench.CHECKOUT.resolve("target/benchmarks");

  @Option(
      names = "--discovery-budget",
      paramLabel = "POLLS",
      description = "Polls a second while sweeps discovers its tables. Default: ${DEFAULT-VALUE}.")
  private int discoveryBudget = LiveJob.BUDGET;

  public static void main(String[] args) {
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "off");
    // Without it, the JDK's server adds 40 ms to a response.
    System.setProperty("sun.net.httpserver.nodelay", "true");
    System.exit(
        new CommandLine(new Benchmarks()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    System.out.printf(
        "%d cores, %s %s, Java %s, scale %s%n",
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("os.name"),
        System.getProperty("os.arch"),
        Runtime.version(),
        scale);
    boolean allMet = true;
    for (Benchmark benchmark : chosen) {
      System.out.println(benchmark.name().toLowerCase(Locale.ROOT));
      try (Bench bench = new Bench(work.toAbsolutePath().normalize(), scale, discoveryBudget)) {
        benchmark.body.run(bench);
        allMet &= bench.allMet();
      }
    }
    return allMet ? 0 : 1;
  }
}
