package dev.bergwatch.connectors.storage;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import java.util.stream.Stream;

/** Finds the files of a local copy of a table, which records the paths of the original. */
record TableCopy(Path metadataFolder, String recordedLocation) implements Function<String, Path> {

  /** The last resort is the recorded path itself, if that is on this machine. */
  @Override
  public Path apply(String path) {
    Path beside = metadataFolder.resolve(Locations.fileName(path));
    String prefix = recordedLocation.replaceAll("/+$", "") + "/";
    Path inCopy =
        path.startsWith(prefix) && !path.contains("/../")
            ? metadataFolder.resolveSibling(path.substring(prefix.length()).replaceFirst("^/+", ""))
            : beside;
    return Stream.concat(Stream.of(beside, inCopy), Locations.local(path).stream())
        .filter(Files::exists)
        .findFirst()
        .orElse(inCopy);
  }
}
