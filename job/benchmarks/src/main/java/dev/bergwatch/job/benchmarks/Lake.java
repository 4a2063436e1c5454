package dev.bergwatch.job.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * 100,000 tables of 100 snapshots in 100 namespaces, known by their numbers. A table's metadata is
 * rendered when it is asked for, and only a table that is to get a commit has files.
 */
final class Lake {
  static final int NAMESPACES = 100;

  private static final String WAREHOUSE = FolderIO.BUCKET + "/warehouse/";
  private static final Pattern TABLE_FILE = Pattern.compile(WAREHOUSE + "db\\d+/t(\\d{1,9})/.*");

  private final int size;
  private final FolderIO io;
  private final Snapshot originalHead;
  private final Stencil stencil;
  private final IntFunction<String> metadata;
  private final IntFunction<String> metadataFile;
  private final IntFunction<String> manifestList;

  Lake(Bench bench) throws IOException {
    size = Math.max(NAMESPACES, bench.scaled(100_000));
    io = new FolderIO(bench.scratch("bucket").toString());
    Table table =
        PointerTable.create(io, WideTable.firstVersion(FolderIO.BUCKET + "/original", Map.of()));
    String head = Fixtures.singleFiles(table, 100);
    originalHead = table.currentSnapshot();
    stencil =
        new Stencil(
            FolderTable.metadata(table),
            number -> WAREHOUSE + namespace(number) + "/" + name(number));
    metadata = stencil.cut(Files.readString(io.path(head)));
    metadataFile = stencil.cut(head);
    manifestList = stencil.cut(originalHead.manifestListLocation());
  }

  static String namespace(int number) {
    return "db" + number % NAMESPACES;
  }

  static String name(int number) {
    return "t" + number;
  }

  int size() {
    return size;
  }

  FolderIO io() {
    return io;
  }

  /** Where the table's pointer stands until its first commit. */
  String metadataFile(int number) {
    return metadataFile.apply(number);
  }

  String metadata(int number) {
    return metadata.apply(number);
  }

  /** Serves each table's newest metadata file, and whatever has been written. */
  FolderS3 storage() throws IOException {
    return new FolderS3(Path.of(io.bucketFolder()), Duration.ZERO, this::render);
  }

  private @Nullable String render(String file) {
    Matcher table = TABLE_FILE.matcher(file);
    int number = table.matches() ? Integer.parseInt(table.group(1)) : size;
    return number < size && file.equals(metadataFile(number)) ? metadata(number) : null;
  }

  /** Writes the two files that an append builds on. The older manifests stay the original's. */
  void materialize(int number) throws IOException {
    Path file = io.path(metadataFile(number));
    Files.createDirectories(file.getParent());
    Files.writeString(file, metadata(number));
    ManifestListCopy.write(
        io.path(originalHead.manifestListLocation()),
        io.path(manifestList.apply(number)),
        id -> stencil.snapshotId(number, id));
  }
}
