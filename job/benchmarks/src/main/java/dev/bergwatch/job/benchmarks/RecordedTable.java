package dev.bergwatch.job.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.Table;

/**
 * The versions that Iceberg wrote for one table, which other tables then go through again. A real
 * commit takes more processor time than the job needs to report it. The copies have their own UUIDs
 * and metadata files, and share their manifests.
 */
final class RecordedTable {
  private final String uuid;
  private final String folder;
  private final List<String> versions = new ArrayList<>();

  /**
   * The last version of each commit, which may have made several. The first entry is for the table
   * as it was given.
   */
  private final List<Integer> heads = new ArrayList<>();

  /** The table must be a {@link FolderTable}. */
  RecordedTable(Table table, int commits, Consumer<Table> commit) throws IOException {
    uuid = table.uuid().toString();
    folder = table.location() + "/metadata/";
    record(table);
    for (int i = 0; i < commits; i++) {
      commit.accept(table);
      record(table);
    }
  }

  private void record(Table table) throws IOException {
    for (String file = ""; !file.equals(FolderTable.head(table)); ) {
      file = fileOf("", versions.size());
      versions.add(Files.readString(Path.of(file)));
    }
    heads.add(versions.size() - 1);
  }

  private String fileOf(String prefix, int version) {
    return folder + prefix + "v" + (version + 1) + ".metadata.json";
  }

  /** A new table in the catalog, before the first of the recorded commits. */
  Copy copy(String name, RestCatalog catalog) {
    return new Copy(name, catalog);
  }

  /** For one writer. */
  final class Copy {
    private final String name;
    private final RestCatalog catalog;
    private final String ownUuid = UUID.randomUUID().toString();
    private int commits;

    private Copy(String name, RestCatalog catalog) {
      this.name = name;
      this.catalog = catalog;
      publish(heads.get(0));
    }

    String head() {
      return fileOf(name + "-", heads.get(commits));
    }

    /** Makes the next commit, and returns the new head. */
    String commit() {
      IntStream.rangeClosed(heads.get(commits) + 1, heads.get(++commits)).forEach(this::publish);
      return head();
    }

    void drop() throws IOException {
      catalog.drop(name);
      for (int version = heads.get(0); version <= heads.get(commits); version++) {
        Files.delete(Path.of(fileOf(name + "-", version)));
      }
    }

    private void publish(int version) {
      String file = fileOf(name + "-", version);
      String json =
          versions.get(version).replace(uuid, ownUuid).replace(folder + "v", folder + name + "-v");
      try {
        Files.writeString(Path.of(file), json);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      catalog.register(name, new RestCatalog.Head(file, () -> json));
    }
  }
}
