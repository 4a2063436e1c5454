package dev.bergwatch.connectors.catalog;

import dev.bergwatch.connectors.storage.Locations;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;

/**
 * What {@code version-hint.text} says. Writers put a number there, or a file's name with or without
 * its ending, and people edit it by hand.
 *
 * @param stem empty when there is no hint
 */
record VersionHint(String stem) {
  static final String FILE_NAME = "version-hint.text";
  private static final int MAX_BYTES = 1024;

  /** The folder ends in a slash. */
  static VersionHint read(Storage storage, String folder) {
    try (InputStream in = storage.open(folder + FILE_NAME)) {
      String text = new String(in.readNBytes(MAX_BYTES), StandardCharsets.UTF_8);
      return new VersionHint(
          MetadataNames.stem(Locations.fileName(text.replaceAll("[^\\p{Graph}]|[\"']", ""))));
    } catch (LostFileException e) {
      return new VersionHint("");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The version's number, or -1 when the hint is none. */
  long number() {
    return stem.matches("[vV]?\\d{1,18}") ? Long.parseLong(stem.replaceFirst("[vV]", "")) : -1;
  }

  boolean names(String fileName) {
    String file = MetadataNames.stem(fileName);
    return file.equals(stem) || file.equals("v" + stem);
  }
}
