package dev.bergwatch.job.benchmarks;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.primitives.Bytes;
import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.catalog.Poll;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.metadata.IncrementalParser;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.Origin;
import dev.bergwatch.connectors.tail.Tail;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.value.TextBuffer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/**
 * The processor time for one more commit to a table of 10,000 snapshots: the poll, the comparison
 * and the events. It runs in this process, since the job's own start and checkpoints would drown
 * it.
 */
final class LongHistory {
  private static final int COMMITS = 100;

  /**
   * Times over the same versions, unmeasured, until the code is compiled as in a job that has run
   * for a while.
   */
  private static final int WARM_UP_PASSES = 20;

  private static final TableName NAME = TableName.parse("lake", "bench.events");

  private static final ObjectMapper JSON =
      new ObjectMapper(
          JsonFactory.builder()
              .streamReadConstraints(
                  StreamReadConstraints.builder().maxTokenCount(Integer.MAX_VALUE).build())
              .build());

  private final Tail tail = new Tail(TailSettings.DEFAULT, InstantSource.system());
  private @Nullable Cursor cursor;
  private @Nullable String token;
  private long files;

  private LongHistory() {}

  static void run(Bench bench) throws Exception {
    int snapshots = bench.scaled(10_000);
    Path head = Path.of(new Fixtures(bench).longHistory(snapshots, COMMITS));
    IntFunction<Path> version =
        commit -> head.resolveSibling("v" + (commit + 1) + ".metadata.json");
    Step parse =
        commit -> TableMetadataParser.read(FolderIO.LOCAL, version.apply(commit).toString());
    millisFor(parse);
    for (int pass = 0; pass < WARM_UP_PASSES; pass++) {
      new LongHistory().follow(bench.scratch("pass" + pass), version);
    }
    millisFor(parse);
    double theirs = millisFor(parse);
    double ours = new LongHistory().follow(bench.scratch("measured"), version);
    bench.note(
        "%,d snapshots in %.1f MB: Iceberg's parse %.1f ms, a commit %.1f ms",
        snapshots, Files.size(head) / 1e6, theirs, ours);
    bench.target(ours <= theirs / 3, "%.2f of the processor time (at most a third)", ours / theirs);
    bench.note(
        "the parse of a version whose table is not in memory: %.1f ms",
        millisFor(commit -> parseAsNewTable(version.apply(commit))));
  }

  private static TableMetadata parseAsNewTable(Path file) throws IOException {
    byte[] text = Files.readAllBytes(file);
    byte[] uuid = TextBuffer.utf8(UUID.randomUUID().toString());
    byte[] before = TextBuffer.utf8("\"table-uuid\":\"");
    System.arraycopy(uuid, 0, text, Bytes.indexOf(text, before) + before.length, uuid.length);
    return IncrementalParser.file(JSON, file.toString(), text).orElseThrow();
  }

  /** The versions appear in a Hadoop catalog, one for each poll. */
  private double follow(Path warehouse, IntFunction<Path> version) throws IOException {
    Path folder = Files.createDirectories(warehouse.resolve("bench/events/metadata"));
    Map<String, String> hadoop = Map.of("type", "hadoop", "warehouse", warehouse.toString());
    try (CatalogClient catalog =
        CatalogClient.open("lake", new ConfiguredCatalog("lake", hadoop))) {
      double millis =
          millisFor(
              commit -> {
                Files.createLink(
                    folder.resolve(version.apply(commit).getFileName()), version.apply(commit));
                Files.writeString(
                    folder.resolve("version-hint.text"), Integer.toString(commit + 1));
                poll(catalog);
              });
      Bench.expect("added files", COMMITS, files);
      return millis;
    }
  }

  private void poll(CatalogClient catalog) {
    Poll.Found found = (Poll.Found) catalog.poll(NAME, token);
    token = found.token();
    String uuid = found.head().uuid();
    tail.advance(
        found.head(),
        cursor == null ? Cursor.before(NAME.tableId(uuid, 0), NAME, uuid, Origin.REPLAY) : cursor,
        (event, after) -> {
          files += event != null && event.type() == EventType.FILE_ADDED ? 1 : 0;
          cursor = after;
        });
  }

  private interface Step {
    void take(int commit) throws IOException;
  }

  /** For each commit after the first version, and of all threads, the collector's included. */
  private static double millisFor(Step step) throws IOException {
    step.take(0);
    Duration before = cpu();
    for (int commit = 1; commit <= COMMITS; commit++) {
      step.take(commit);
    }
    return cpu().minus(before).toMillis() / (double) COMMITS;
  }

  private static Duration cpu() {
    return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
  }
}
