package dev.bergwatch.job.benchmarks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.GenericManifestFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.ManifestFiles;
import org.apache.iceberg.ManifestWriter;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.OutputFile;
import org.jspecify.annotations.Nullable;

/** The tables that take long to write. Each is written once and kept; its methods give its head. */
final class Fixtures {
  /** Of about 8 MB each, the size at which Iceberg starts another. */
  static final int MANIFESTS = 50;

  private static final Map<String, String> WHOLE_LOG =
      Map.of(TableProperties.METADATA_PREVIOUS_VERSIONS_MAX, "100000");

  private interface Maker {
    String make(Path folder) throws IOException;
  }

  private final Bench bench;

  Fixtures(Bench bench) {
    this.bench = bench;
  }

  void prepareAll() throws IOException {
    tenCommits();
    hundredCommits();
    rewritten(MANIFESTS / 10);
    rewritten(MANIFESTS);
    versions();
    onS3();
  }

  int filesPerManifest() {
    return bench.scaled(1_000_000 / MANIFESTS);
  }

  /** A million at full scale. */
  int files() {
    return MANIFESTS * filesPerManifest();
  }

  /** They belong to no snapshot, so any {@link WideTable} can take them in an instant. */
  List<ManifestFile> manifests() throws IOException {
    String encoded =
        once(
            "manifests",
            folder ->
                IntStream.range(0, MANIFESTS)
                    .parallel()
                    .mapToObj(number -> writeManifest(folder, number))
                    .collect(Collectors.joining("\n")));
    List<ManifestFile> manifests = new ArrayList<>();
    for (String line : encoded.lines().toList()) {
      manifests.add(ownedBy(null, ManifestFiles.decode(HexFormat.of().parseHex(line))));
    }
    return manifests;
  }

  static void append(Table table, List<ManifestFile> manifests, int commits) {
    int each = manifests.size() / commits;
    for (int from = 0; from < manifests.size(); from += each) {
      AppendFiles append = table.newFastAppend();
      manifests.subList(from, from + each).forEach(append::appendManifest);
      append.commit();
    }
  }

  String tenCommits() throws IOException {
    return once(
        "ten-commits",
        folder -> {
          Table table = WideTable.create(folder);
          append(table, manifests(), 10);
          return FolderTable.head(table);
        });
  }

  /** Ten times {@link #tenCommits}. Its manifests are links to that table's. */
  String hundredCommits() throws IOException {
    return once(
        "hundred-commits",
        folder -> {
          Table table = WideTable.create(folder);
          for (int round = 0; round < 10; round++) {
            List<ManifestFile> manifests = manifests();
            for (ManifestFile manifest : manifests) {
              Path file = Path.of(manifest.path());
              Path link = Files.createLink(folder.resolve(round + "-" + file.getFileName()), file);
              ((StructLike) manifest).set(0, link.toString());
            }
            append(table, manifests, 10);
          }
          return FolderTable.head(table);
        });
  }

  /** One commit of so many manifests, then one that deals their files out to new manifests. */
  String rewritten(int count) throws IOException {
    return once(
        "rewritten-" + count,
        folder -> {
          Table table = WideTable.create(folder);
          append(table, manifests().subList(0, count), 1);
          table
              .rewriteManifests()
              .clusterBy(file -> file.partition().get(0, Integer.class) % 4)
              .commit();
          return FolderTable.head(table);
        });
  }

  int versionCount() {
    return bench.scaled(1_000);
  }

  String versions() throws IOException {
    return once(
        "versions",
        folder ->
            singleFiles(
                WideTable.create(FolderIO.LOCAL, folder.toString(), WHOLE_LOG), versionCount()));
  }

  /**
   * So many snapshots in its first version, which are copies of a real one, and then real appends.
   */
  String longHistory(int snapshots, int appends) throws IOException {
    return once(
        "history",
        folder -> {
          Table seed = WideTable.create(folder.resolve("seed"));
          singleFiles(seed, 1);
          ObjectNode root =
              (ObjectNode) EventJson.tree(TableMetadataParser.toJson(FolderTable.metadata(seed)));
          ObjectNode model = (ObjectNode) root.path("snapshots").get(0);
          root.put("location", folder.toString())
              .put("last-sequence-number", snapshots)
              .remove(List.of("refs", "metadata-log", "snapshots", "snapshot-log"));
          Random random = new Random(1);
          for (int number = 1; number <= snapshots; number++) {
            long id = random.nextLong(Long.MAX_VALUE);
            ObjectNode snapshot =
                model.deepCopy().put("snapshot-id", id).put("sequence-number", number);
            if (number > 1) {
              snapshot.set("parent-snapshot-id", root.get("current-snapshot-id"));
            }
            root.put("current-snapshot-id", id).withArrayProperty("snapshots").add(snapshot);
            root.withArrayProperty("snapshot-log")
                .addObject()
                .put("timestamp-ms", model.get("timestamp-ms").asLong())
                .put("snapshot-id", id);
          }
          return singleFiles(
              FolderTable.create(FolderIO.LOCAL, TableMetadataParser.fromJson(root)), appends);
        });
  }

  int s3CommitCount() {
    return bench.scaled(500);
  }

  Path bucket() {
    return bench.kept("bucket");
  }

  String onS3() throws IOException {
    return once(
        "bucket",
        folder -> {
          FileIO io = new FolderIO(folder.toString());
          return singleFiles(
              WideTable.create(io, FolderIO.BUCKET + "/events", Map.of()), s3CommitCount());
        });
  }

  static String singleFiles(Table table, int commits) {
    Random random = new Random(1);
    for (int commit = 0; commit < commits; commit++) {
      WideTable.appendOne(table, random);
    }
    return FolderTable.head(table);
  }

  private String writeManifest(Path folder, int number) {
    OutputFile file = FolderIO.LOCAL.newOutputFile(folder + "/m" + number + ".avro");
    Random random = new Random(number);
    ManifestWriter<DataFile> writer = ManifestFiles.write(2, WideTable.SPEC, file, null);
    try {
      try (writer) {
        Stream.generate(() -> WideTable.file(random))
            .limit(filesPerManifest())
            .forEach(writer::add);
      }
      // The encoding has no room for a manifest without a snapshot.
      return HexFormat.of().formatHex(ManifestFiles.encode(ownedBy(0L, writer.toManifestFile())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static ManifestFile ownedBy(@Nullable Long snapshotId, ManifestFile manifest) {
    return GenericManifestFile.copyOf(manifest).withSnapshotId(snapshotId).build();
  }

  /** What the maker returns is stored last, so that an interrupted run starts afresh. */
  private String once(String name, Maker maker) throws IOException {
    Path result = bench.kept(name + ".txt");
    if (!Files.exists(result)) {
      bench.note("writing %s", bench.kept(name));
      Bench.delete(bench.kept(name));
      Files.writeString(result, maker.make(Files.createDirectories(bench.kept(name))));
    }
    return Files.readString(result);
  }
}
