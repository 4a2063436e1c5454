package dev.bergwatch.job.benchmarks;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.apache.iceberg.Table;

/** The {@link Lake} behind a REST catalog, with writers that tell the job of their commits. */
final class Notifications {
  private static final int ONE_LOST_IN = 10;

  private final Bench bench;
  private final RestCatalog catalog;
  private final Hook hook;
  private final LiveJob job;
  private final LakeRun run;

  private Notifications(Bench bench, RestCatalog catalog, Hook hook, LiveJob job, LakeRun run) {
    this.bench = bench;
    this.catalog = catalog;
    this.hook = hook;
    this.job = job;
    this.run = run;
  }

  static void run(Bench bench) throws Exception {
    Lake lake = new Lake(bench);
    try (RestCatalog catalog = new RestCatalog()) {
      RestLake tables = new RestLake(lake, catalog);
      Hook hook = new Hook();
      String settings = String.join("\n", catalog.settings(), hook.settings(), LakeRun.SETTINGS);
      try (LiveJob job = new LiveJob(bench, lake.storage(), Map.of(), settings)) {
        LakeRun run = new LakeRun(bench, lake, job, tables::open);
        new Notifications(bench, catalog, hook, job, run).measure(settings);
      }
    }
  }

  private void measure(String settings) throws Exception {
    run.discovery(() -> catalog.requests().count() > 0, LiveJob.BUDGET);
    bench.note(
        "in the busiest 10 s: %.1f requests a second, %.1f polls; %,d storage reads in all",
        catalog.requests().peakPerSecond(),
        catalog.polls().peakPerSecond(),
        job.storageReads().count());
    noteRequests();
    run.footprint();
    job.until(hook::isHeard);
    run.latency(1, hook::send);
    noteRefusals();

    List<Table> changed = run.pick(600);
    run.stop();
    Stream.of(catalog.polls(), catalog.fullLoads(), catalog.listings()).forEach(Requests::forget);
    job.resume(settings);
    job.until(() -> catalog.polls().count() > 0 && hook.isHeard());
    loseSomeWhileCatchingUp(changed);
  }

  /**
   * Catching up and finding an unannounced change each take a round of polls, so they share one.
   * The commits come after the restart, so that it is a running job that misses their messages.
   */
  private void loseSomeWhileCatchingUp(List<Table> changed) throws InterruptedException {
    Set<Table> lost = Set.copyOf(changed.subList(0, changed.size() / ONE_LOST_IN));
    Commits commits =
        Commits.appendToEach(
            changed,
            table -> {
              if (!lost.contains(table)) {
                hook.send(table);
              }
            });
    long start = System.nanoTime();
    double patienceSeconds = 120 + 3 * run.roundSeconds(LiveJob.BUDGET);
    BooleanSupplier settled =
        () ->
            commits.count() == changed.size()
                && (commits.allArrived(job) || Bench.secondsSince(start) > patienceSeconds);
    job.until(() -> job.process().isCaughtUp() || settled.getAsBoolean());
    boolean caughtUpFirst = job.process().isCaughtUp();
    if (caughtUpFirst) {
      noteRestart(changed);
    }
    job.until(settled::getAsBoolean);
    commits.stop();
    long reported = changed.stream().filter(job.feed()::hasHeadOf).count();
    bench.target(
        reported == changed.size(),
        "%d notifications lost: %d of %d changes reported (all)",
        lost.size(),
        reported,
        changed.size());
    if (reported == changed.size()) {
      bench.note("with those losses: %s", commits.finish(job));
    }
    noteRefusals();
    if (!caughtUpFirst) {
      noteRestart(changed);
    }
  }

  private void noteRestart(List<Table> changed) {
    run.catchUp(changed);
    noteRequests();
    bench.note("%,d full loads were of idle tables", catalog.fullLoads().countExcept(changed));
  }

  private void noteRequests() {
    long full = catalog.fullLoads().count();
    bench.note(
        "catalog: %,d full loads, %,d answered 304, %,d listings of a namespace",
        full, catalog.polls().count() - full, catalog.listings().count());
  }

  private void noteRefusals() throws InterruptedException {
    List<String> refusals = hook.refusals();
    if (!refusals.isEmpty()) {
      bench.target(
          false, "%d notifications refused (none), first: %s", refusals.size(), refusals.get(0));
    }
  }
}
