package dev.bergwatch.connectors.testing;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A table that a real engine wrote, kept under {@code src/test/resources/tables}. */
public record SampleTable(String name) {
  private static final Path ROOT = Checkout.resolve("connectors/src/test/resources/tables");

  public static SampleTable named(String name) {
    if (!Files.isDirectory(ROOT.resolve(name))) {
      throw new IllegalArgumentException("No sample table " + name + " among " + all());
    }
    return new SampleTable(name);
  }

  public static List<SampleTable> all() {
    try (Stream<Path> folders = Files.list(ROOT)) {
      return folders
          .filter(Files::isDirectory)
          .sorted()
          .map(folder -> new SampleTable(folder.getFileName().toString()))
          .toList();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A file beside the tables, or within one: {@code orders/metadata/…}. */
  public static Path file(String relative) {
    return ROOT.resolve(relative);
  }

  /** The table's folder. To change anything in it, use {@link #copyTo}. */
  public Path folder() {
    return ROOT.resolve(name);
  }

  /** The newest metadata file. */
  public Path head() {
    List<JsonNode> events = expectedEvents();
    String recorded = events.get(events.size() - 1).at("/data/metadata_file").asText();
    return folder().resolve("metadata").resolve(recorded.substring(recorded.lastIndexOf('/') + 1));
  }

  /** What an independent reader makes of the table: only some types, and only some fields. */
  public List<JsonNode> expectedEvents() {
    return read("expected.ndjson").lines().map(EventJson::tree).toList();
  }

  /** The engine's own metadata tables. The edited tables have none. */
  public Optional<JsonNode> engineView() {
    return Files.exists(folder().resolve("engine_view.json"))
        ? Optional.of(EventJson.tree(read("engine_view.json")))
        : Optional.empty();
  }

  /** Copies the table to a folder of its own name under {@code parent}, and returns that. */
  public Path copyTo(Path parent) {
    Path copy = parent.resolve(name);
    try (Stream<Path> files = Files.walk(folder())) {
      Files.createDirectories(parent);
      for (Path file : files.toList()) {
        Files.copy(file, copy.resolve(folder().relativize(file)));
      }
      return copy;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private String read(String file) {
    try {
      return Files.readString(folder().resolve(file));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public String toString() {
    return name;
  }
}
