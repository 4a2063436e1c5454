package dev.bergwatch.connectors.storage;

import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;

/** Tells local files from remote ones. */
public final class Locations {
  private static final Pattern SCHEME =
      Pattern.compile("[a-zA-Z][a-zA-Z0-9+.-]+:/.*", Pattern.DOTALL);

  private Locations() {}

  /**
   * The file that a plain path or a {@code file:} location names. Iceberg does not escape these.
   */
  public static Optional<Path> local(String location) {
    if (location.startsWith("file:")) {
      return Optional.of(Path.of(location.replaceFirst("^file:(//localhost(?=/))?", "")));
    }
    return SCHEME.matcher(location).matches() ? Optional.empty() : Optional.of(Path.of(location));
  }

  public static String fileName(String location) {
    return location.substring(location.lastIndexOf('/') + 1);
  }
}
