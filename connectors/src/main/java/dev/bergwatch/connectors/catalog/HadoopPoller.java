package dev.bergwatch.connectors.catalog;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.connectors.storage.Storage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.hadoop.HadoopFileIO;
import org.apache.iceberg.io.FileIO;
import org.jspecify.annotations.Nullable;

/** Polls a Hadoop catalog by looking at file names and times; an idle poll opens no file. */
final class HadoopPoller implements Poller {
  private static final List<String> SUFFIXES =
      List.of(".metadata.json", ".gz.metadata.json", ".metadata.json.gz");

  private static final List<String> RARE_SUFFIXES =
      MetadataNames.CODECS.stream().map(codec -> "." + codec + ".metadata.json").toList();

  private final Catalog catalog;
  private final String warehouse;
  private final FileSystem files;
  private final FileIO io;

  HadoopPoller(Catalog catalog, Map<String, String> properties, Configuration hadoop) {
    this.catalog = catalog;
    this.warehouse =
        requireNonNull(properties.get(CatalogProperties.WAREHOUSE_LOCATION)).replaceAll("/+$", "");
    this.io = new HadoopFileIO(hadoop);
    try {
      this.files = new Path(warehouse).getFileSystem(hadoop);
      if (status(warehouse) == null) {
        throw new SetupException(
            "The warehouse " + warehouse + " does not exist", "Correct the catalog's `warehouse`");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public Poll poll(TableName name, @Nullable String token) {
    String folder = warehouse + "/" + String.join("/", name.parts()) + "/metadata/";
    try {
      if (token != null && isUnchanged(folder, token)) {
        return new Poll.Unchanged();
      }
      Storage storage = Storage.over(() -> io);
      FileStatus head = newest(folder, storage);
      if (head == null) {
        return new Poll.Missing();
      }
      // Taken first, so that a change during the read shows in the next poll.
      String next = token(folder, head);
      TableVersion read = MetadataFiles.read(storage, folder + head.getPath().getName());
      return new Poll.Found(new TableHead(name, read, storage), next);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private boolean isUnchanged(String folder, String token) throws IOException {
    FileStatus known = status(folder + token.substring(0, token.indexOf(' ')));
    // One for each idle poll: a writer seldom changes its codec, and then mostly updates the hint.
    String rare = RARE_SUFFIXES.get(ThreadLocalRandom.current().nextInt(RARE_SUFFIXES.size()));
    return known != null
        && token.equals(token(folder, known))
        && successor(folder, known, List.of(rare)) == null;
  }

  /** The hint may lag, as it is written after the commit. */
  private @Nullable FileStatus newest(String folder, Storage storage) throws IOException {
    FileStatus head = find(folder, VersionHint.read(storage, folder).number(), SUFFIXES);
    if (head == null) {
      return highestListed(folder);
    }
    for (FileStatus next; (next = successor(folder, head, RARE_SUFFIXES)) != null; ) {
      head = next;
    }
    return head;
  }

  /** Looks under Iceberg's own endings, under that of the file, and under these. */
  private @Nullable FileStatus successor(String folder, FileStatus file, List<String> others)
      throws IOException {
    String name = file.getPath().getName();
    Set<String> suffixes = new LinkedHashSet<>(SUFFIXES);
    suffixes.add(name.substring(name.indexOf('.')));
    suffixes.addAll(others);
    return find(folder, number(file) + 1, suffixes);
  }

  private @Nullable FileStatus highestListed(String folder) throws IOException {
    try {
      return Stream.of(files.listStatus(new Path(folder)))
          .filter(file -> number(file) >= 0)
          .max(Comparator.comparingLong(HadoopPoller::number))
          .orElse(null);
    } catch (FileNotFoundException e) {
      return null;
    }
  }

  private static long number(FileStatus file) {
    return MetadataNames.hadoopNumber(file.getPath().getName());
  }

  /** A re-created table reuses the names, so their times and sizes count too. */
  private String token(String folder, FileStatus head) throws IOException {
    return head.getPath().getName()
        + " "
        + stamp(head)
        + " "
        + stamp(status(folder + VersionHint.FILE_NAME));
  }

  private static String stamp(@Nullable FileStatus file) {
    return file == null ? "-" : file.getModificationTime() + "/" + file.getLen();
  }

  private @Nullable FileStatus find(String folder, long version, Collection<String> suffixes)
      throws IOException {
    for (String suffix : suffixes) {
      FileStatus file = status(folder + "v" + version + suffix);
      if (file != null) {
        return file;
      }
    }
    return null;
  }

  private @Nullable FileStatus status(String path) throws IOException {
    try {
      return files.getFileStatus(new Path(path));
    } catch (FileNotFoundException e) {
      return null;
    }
  }
}
