package dev.bergwatch.connectors.catalog;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.connectors.storage.Storage;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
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
      if (token != null) {
        long known = Long.parseLong(token.substring(0, token.indexOf(' ')));
        if (token.equals(token(folder, known)) && find(folder, known + 1) == null) {
          return new Poll.Unchanged();
        }
      }
      Storage storage = Storage.over(() -> io);
      long version = newest(folder, storage);
      // Taken first, so that a change during the read shows in the next poll.
      String next = token(folder, version);
      FileStatus head = find(folder, version);
      if (head == null) {
        return new Poll.Missing();
      }
      TableVersion read = MetadataFiles.read(storage, folder + head.getPath().getName());
      return new Poll.Found(new TableHead(name, read, storage), next);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The hint may lag, as it is written after the commit. */
  private long newest(String folder, Storage storage) throws IOException {
    long version = VersionHint.read(storage, folder).number();
    if (find(folder, version) == null) {
      return highestListed(folder);
    }
    while (find(folder, version + 1) != null) {
      version++;
    }
    return version;
  }

  private long highestListed(String folder) throws IOException {
    try {
      return Stream.of(files.listStatus(new Path(folder)))
          .mapToLong(file -> HeadFinder.hadoopNumber(file.getPath().getName()))
          .max()
          .orElse(-1);
    } catch (FileNotFoundException e) {
      return -1;
    }
  }

  /** A re-created table reuses the names, so their times and sizes count too. */
  private String token(String folder, long version) throws IOException {
    return version
        + " "
        + stamp(find(folder, version))
        + " "
        + stamp(status(folder + VersionHint.FILE_NAME));
  }

  private static String stamp(@Nullable FileStatus file) {
    return file == null ? "-" : file.getModificationTime() + "/" + file.getLen();
  }

  private @Nullable FileStatus find(String folder, long version) throws IOException {
    for (String suffix : SUFFIXES) {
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
