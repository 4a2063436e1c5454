package dev.bergwatch.job.benchmarks;

import dev.bergwatch.job.benchmarks.Launch.Timed;
import dev.bergwatch.model.event.EventJson;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.Table;

/** The benchmarks of {@code bergwatch replay}: whole processes, piped to {@code wc}. */
final class Replays {
  private static final String SMALL_HEAP = "-Xmx256m";
  private static final String AMPLE_HEAP = "-Xmx6g";

  /** A replay's first version: the baseline, and its end. */
  private static final int FIRST_VERSION_EVENTS = 2;

  /** Of a commit to main: added, completed, published, the ref, and the version's end. */
  private static final int COMMIT_EVENTS = 5;

  private Replays() {}

  static void small(Bench bench) throws Exception {
    String table = Bench.CHECKOUT.resolve("connectors/src/test/resources/tables/orders").toString();
    double[] seconds = new double[5];
    for (int run = 0; run < seconds.length; run++) {
      seconds[run] = Launch.piped(Launch.bergwatch("", "replay", table)).seconds();
    }
    Arrays.sort(seconds);
    bench.target(seconds[2] < 1.5, "%.2f s, the median of 5 (under 1.5 s)", seconds[2]);
  }

  static void files(Bench bench) throws Exception {
    Fixtures fixtures = new Fixtures(bench);
    String head = fixtures.tenCommits();
    bench.note("%,d files", fixtures.files());
    Timed ours = Launch.piped(Launch.bergwatch(SMALL_HEAP, "replay", head));
    expectEvents(fixtures.files(), ours);
    describe(bench, "replay, " + SMALL_HEAP, ours);
    Timed library = Launch.piped(Launch.baseline(AMPLE_HEAP, "library", head));
    Bench.expect("lines from the library", fixtures.files(), library.lines());
    describe(bench, "library, " + AMPLE_HEAP, library);
    double ratio = library.seconds() / ours.seconds();
    bench.target(ratio >= 6.5, "%.1f times as fast (at least 6.5)", ratio);

    Process starved =
        Launch.baseline(SMALL_HEAP, "library", head)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(bench.scratch("errors").toFile())
            .start();
    boolean failed =
        starved.waitFor() != 0
            && Files.readString(bench.scratch("errors")).contains("OutOfMemoryError");
    bench.note(
        "library, %s: %s",
        SMALL_HEAP, failed ? "out of memory" : "exit code " + starved.exitValue());
  }

  static void totals(Bench bench) throws Exception {
    String head = new Fixtures(bench).tenCommits();
    Timed ours = Launch.piped(Launch.bergwatch(SMALL_HEAP, "replay", "--files", "totals", head));
    expectEvents(0, ours);
    describe(bench, "replay --files totals", ours);
    Timed inflate = Launch.piped(Launch.baseline(AMPLE_HEAP, "inflate", head));
    Bench.expect("manifests", Fixtures.MANIFESTS, inflate.lines());
    describe(bench, "inflating alone", inflate);
    double ratio = ours.seconds() / inflate.seconds();
    bench.target(ratio <= 1.3, "%.2f times as long (at most 1.3)", ratio);
  }

  static void scaling(Bench bench) throws Exception {
    double[] few = commitAndRewrite(bench, Fixtures.MANIFESTS / 10);
    double[] many = commitAndRewrite(bench, Fixtures.MANIFESTS);
    for (int step = 0; step < 2; step++) {
      double growth = many[step] / few[step];
      bench.target(
          growth <= 11,
          "%s: %.1f times as long for 10 times the files (at most 11)",
          step == 0 ? "commit" : "rewrite",
          growth);
    }
  }

  static void tenfold(Bench bench) throws Exception {
    Fixtures fixtures = new Fixtures(bench);
    String larger = fixtures.hundredCommits();
    Timed once = Launch.piped(Launch.bergwatch(SMALL_HEAP, "replay", fixtures.tenCommits()));
    Timed tenTimes = Launch.piped(Launch.bergwatch(SMALL_HEAP, "replay", larger));
    expectEvents(fixtures.files(), once);
    Bench.expect(
        "events after the first version",
        10 * (once.lines() - FIRST_VERSION_EVENTS),
        tenTimes.lines() - FIRST_VERSION_EVENTS);
    describe(bench, "10 commits, " + SMALL_HEAP, once);
    describe(bench, "100 commits, " + SMALL_HEAP, tenTimes);
    double growth = tenTimes.seconds() / once.seconds();
    bench.target(growth <= 10, "%.1f times as long for 10 times the files (at most 10)", growth);
  }

  static void versions(Bench bench) throws Exception {
    Fixtures fixtures = new Fixtures(bench);
    String head = fixtures.versions();
    Timed parsing = Launch.piped(Launch.baseline(AMPLE_HEAP, "versions", head));
    Bench.expect("earlier versions", fixtures.versionCount(), parsing.lines());
    Timed ours = Launch.piped(Launch.bergwatch("", "replay", head));
    expectSingleFileCommits(fixtures.versionCount(), ours);
    bench.note(
        "%,d versions: parsing alone %.1f s, replay %.1f s",
        fixtures.versionCount(), parsing.seconds(), ours.seconds());
    double ratio = ours.seconds() / parsing.seconds();
    bench.target(ratio <= 1, "%.2f times as long (at most 1)", ratio);
  }

  static void overS3(Bench bench) throws Exception {
    Fixtures fixtures = new Fixtures(bench);
    String head = fixtures.onS3();
    List<String> all;
    try (Stream<Path> files = Files.list(fixtures.bucket().resolve("events/metadata"))) {
      all = files.map(file -> FolderIO.BUCKET + "/" + fixtures.bucket().relativize(file)).toList();
    }
    Path list = Files.write(bench.scratch("files.txt"), all);
    try (FolderS3 s3 = new FolderS3(fixtures.bucket(), Duration.ofMillis(30))) {
      Timed ours = Launch.piped(s3.reachedBy(Launch.bergwatch("", "replay", head)));
      expectSingleFileCommits(fixtures.s3CommitCount(), ours);
      long requests = s3.reads().count();
      Timed serial =
          Launch.piped(s3.reachedBy(Launch.baseline(AMPLE_HEAP, "serial", list.toString())));
      Bench.expect("files fetched", all.size(), serial.lines());
      bench.note(
          "%,d commits, %,d files: one at a time %.1f s, replay %.1f s in %,d requests",
          fixtures.s3CommitCount(), all.size(), serial.seconds(), ours.seconds(), requests);
      double ratio = serial.seconds() / ours.seconds();
      bench.target(ratio >= 5, "%.1f times as fast (at least 5)", ratio);
    }
  }

  private static void describe(Bench bench, String who, Timed run) {
    bench.note(
        "%s: %.1f s for %,d MB, with %.2f cores busy",
        who, run.seconds(), run.bytes() / 1_000_000, run.cpuSeconds() / run.seconds());
  }

  /** The seconds for the commit alone, and for the rewrite alone. */
  private static double[] commitAndRewrite(Bench bench, int manifests) throws Exception {
    Fixtures fixtures = new Fixtures(bench);
    int files = manifests * fixtures.filesPerManifest();
    Table table = FolderTable.open(fixtures.rewritten(manifests));
    var beforeRewrite = FolderTable.metadata(table).previousFiles().get(1);
    Timed commit = Launch.piped(Launch.bergwatch(SMALL_HEAP, "replay", beforeRewrite.file()));
    expectEvents(files, commit);
    if (manifests == Fixtures.MANIFESTS) {
      double cores = commit.cpuSeconds() / commit.seconds();
      bench.target(
          cores >= 1.8, "one commit keeps %.2f cores busy, beside wc (at least 1.8)", cores);
    }
    String since = EventJson.time(beforeRewrite.timestampMillis() + 1);
    Timed rewrite =
        Launch.piped(
            Launch.bergwatch(SMALL_HEAP, "replay", "--start", since, FolderTable.head(table)));
    int newManifests = table.currentSnapshot().allManifests(table.io()).size();
    Bench.expect(
        "events of the rewrite",
        FIRST_VERSION_EVENTS + COMMIT_EVENTS + newManifests,
        rewrite.lines());
    bench.note(
        "%,d files, %s: commit %.1f s, rewrite %.1f s",
        files, SMALL_HEAP, commit.seconds(), rewrite.seconds());
    return new double[] {commit.seconds(), rewrite.seconds()};
  }

  /** The other events, such as each commit's partitions, are a few thousand. */
  private static void expectEvents(int files, Timed replay) {
    if (replay.lines() <= files || replay.lines() > files + 4_000) {
      throw new IllegalStateException(replay.lines() + " events for " + files + " files");
    }
  }

  /** Each has a manifest, a file and a partition. */
  private static void expectSingleFileCommits(int commits, Timed replay) {
    Bench.expect("events", FIRST_VERSION_EVENTS + (COMMIT_EVENTS + 3L) * commits, replay.lines());
  }
}
