package dev.bergwatch.connectors.catalog;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.connectors.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.SupportsPrefixOperations;

/** Opens a table without a catalog, by its folder or one of its metadata files. */
public final class TableFolder {
  /** The catalog name that events of such a table carry. */
  public static final String CATALOG = "local";

  private TableFolder() {}

  /**
   * Finds the table's head. Remote storage is reached with the environment's credentials.
   *
   * @throws SetupException if there is no table, or its newest version cannot be told
   */
  public static TableHead open(String pathOrUri) {
    Optional<Path> local = Locations.local(pathOrUri);
    return local.isPresent()
        ? openLocal(existing(local.get()))
        : openRemote(pathOrUri.replaceAll("/+$", ""));
  }

  /**
   * The view in a metadata file; empty for anything else. Only a catalog knows which of a folder's
   * is current.
   */
  public static Optional<ViewHead> openView(String pathOrUri) {
    if (!MetadataNames.isMetadata(Locations.fileName(pathOrUri))) {
      return Optional.empty();
    }
    String file =
        Locations.local(pathOrUri).map(path -> existing(path).toString()).orElse(pathOrUri);
    try {
      return Optional.of(new ViewHead(nameOf(file), MetadataFiles.readView(storage(), file)));
    } catch (LostFileException notAView) {
      return Optional.empty();
    }
  }

  /** Storage for a file that is given by its path or URI alone. */
  public static Storage storage() {
    return Storage.over(DefaultFileIO::get);
  }

  private static TableHead openLocal(Path given) {
    Storage storage = storage();
    Path file = given;
    if (Files.isDirectory(given)) {
      Path folder =
          Files.isDirectory(given.resolve("metadata")) ? given.resolve("metadata") : given;
      file = folder.resolve(new HeadFinder(storage, folder + "/", localNames(folder)).find());
    }
    TableVersion version = MetadataFiles.read(storage, file.toString());
    Path folder = requireNonNull(file.getParent());
    String recorded = version.metadata().location();
    boolean inPlace =
        Locations.local(recorded).filter(Path::isAbsolute).filter(file::startsWith).isPresent();
    return head(version, inPlace ? storage : Storage.ofCopy(folder, recorded));
  }

  private static TableHead openRemote(String given) {
    Storage storage = storage();
    String file = given;
    if (!MetadataNames.isMetadata(Locations.fileName(given))) {
      String folder = given.endsWith("/metadata") ? given + "/" : given + "/metadata/";
      List<String> names = new ArrayList<>();
      ((SupportsPrefixOperations) DefaultFileIO.get())
          .listPrefix(folder)
          .forEach(
              listed -> {
                if (MetadataNames.isMetadata(Locations.fileName(listed.location()))) {
                  names.add(Locations.fileName(listed.location()));
                }
              });
      file = folder + new HeadFinder(storage, folder, names).find();
    }
    return head(MetadataFiles.read(storage, file), storage);
  }

  private static TableHead head(TableVersion version, Storage storage) {
    return new TableHead(nameOf(version.ref().location()), version, storage);
  }

  private static TableName nameOf(String metadataFile) {
    String folder = metadataFile.replaceFirst("(/metadata)?/[^/]*$", "");
    return new TableName(CATALOG, List.of(folder.isEmpty() ? "table" : Locations.fileName(folder)));
  }

  /** A {@code file:} URI from a browser or a shell is escaped, while Iceberg's own are not. */
  private static Path existing(Path path) {
    Path absolute = path.toAbsolutePath().normalize();
    if (Files.exists(absolute)) {
      return absolute;
    }
    String text = absolute.toString();
    if (text.matches("([^%]|%\\p{XDigit}{2})*")) {
      Path decoded = Path.of(URLDecoder.decode(text.replace("+", "%2B"), StandardCharsets.UTF_8));
      if (Files.exists(decoded)) {
        return decoded;
      }
    }
    throw new SetupException(
        path + " does not exist",
        "Give a table's folder or metadata file, or catalog.namespace.table with --config");
  }

  private static List<String> localNames(Path folder) {
    try (Stream<Path> files = Files.list(folder)) {
      return files.map(file -> String.valueOf(file.getFileName())).toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * A holder, so that Hadoop is loaded only once a remote file is read. Lives as long as the
   * process.
   */
  private static final class DefaultFileIO {
    private static final FileIO IO =
        CatalogUtil.loadFileIO(
            CatalogDefaults.FILE_IO, CatalogDefaults.STORAGE, CatalogDefaults.hadoop(Map.of()));

    static FileIO get() {
      return IO;
    }
  }
}
