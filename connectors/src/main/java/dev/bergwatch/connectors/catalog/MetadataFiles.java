package dev.bergwatch.connectors.catalog;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.connectors.metadata.IncrementalParser;
import dev.bergwatch.connectors.metadata.MetadataCodecs;
import dev.bergwatch.connectors.metadata.MetadataParser;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.connectors.storage.ParseMemory;
import dev.bergwatch.connectors.storage.Storage;
import dev.bergwatch.model.digest.VersionRef;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.compress.MemoryLimitException;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.view.ViewMetadata;
import org.apache.iceberg.view.ViewMetadataParser;

/**
 * Reads a metadata file, compressed or not, within limits that keep one table from filling the
 * heap.
 */
final class MetadataFiles {
  /** The parsed tree takes several times the room of its text. */
  private static final int MAX_BYTES =
      (int) Math.min(1L << 30, Runtime.getRuntime().maxMemory() / 10);

  private static final int MAX_NESTING = 500;

  /** Real metadata has more text than this per token, so only a file built to hurt meets it. */
  private static final int MIN_BYTES_PER_TOKEN = 12;

  private static final ObjectMapper JSON = new ObjectMapper(limitedJson());

  private MetadataFiles() {}

  /** A parser that has all its input at hand. */
  private static final class WholeText extends JsonParserDelegate {
    final byte[] text;

    WholeText(JsonParser parser, byte[] text) {
      super(parser);
      this.text = text;
    }
  }

  /** The table in a response that is about to be parsed, if {@link IncrementalParser} takes it. */
  static Optional<LoadTableResponse> incrementally(JsonParser response) {
    return response instanceof WholeText whole
        ? IncrementalParser.response(JSON, whole.text)
        : Optional.empty();
  }

  static JsonFactory limitedJson() {
    JsonFactoryBuilder limits =
        new JsonFactoryBuilder()
            .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxNestingDepth(MAX_NESTING)
                    .maxDocumentLength(MAX_BYTES)
                    .maxStringLength(MAX_BYTES)
                    .maxNameLength(MAX_BYTES)
                    .maxTokenCount(MAX_BYTES / MIN_BYTES_PER_TOKEN)
                    .build());
    return new JsonFactory(limits) {
      /** A catalog's response arrives as a stream. */
      @Override
      public JsonParser createParser(InputStream in) throws IOException {
        byte[] text = limited("The catalog's response", in);
        return new WholeText(createParser(text), text);
      }
    };
  }

  static LostFileException beyondLimits(String location, StreamConstraintsException cause) {
    // Jackson tells which limit it met only in words.
    String limit = String.valueOf(cause.getMessage());
    String reason;
    if (limit.contains("nesting depth")) {
      reason = "it nests deeper than " + MAX_NESTING + " levels";
    } else if (limit.contains("Number value")) {
      reason = "it holds a number of more than 1,000 digits";
    } else {
      reason =
          "it is too large for this heap, which allows %d MB and %d JSON tokens; expire snapshots or raise -Xmx"
              .formatted(MAX_BYTES >> 20, MAX_BYTES / MIN_BYTES_PER_TOKEN);
    }
    return LostFileException.overLimit(location, reason, cause);
  }

  /**
   * Parses the version at a location.
   *
   * @throws LostFileException if the file is gone or corrupt
   */
  static TableVersion read(Storage storage, String location) {
    byte[] text = text(storage, location);
    return IncrementalParser.file(JSON, location, text)
        .map(TableVersion::served)
        .orElseGet(() -> parseWhole(location, text));
  }

  private static TableVersion parseWhole(String location, byte[] text) {
    ObjectNode root = tree(location, text);
    if (root.has("view-uuid")) {
      throw LostFileException.corrupt(location, "it is a view's metadata, not a table's", null);
    }
    List<VersionRef> log = new ArrayList<>();
    for (JsonNode entry : root.path("metadata-log")) {
      if (entry.path("metadata-file").isTextual()) {
        log.add(
            new VersionRef(
                entry.get("metadata-file").asText(), entry.path("timestamp-ms").asLong()));
      }
    }
    TableMetadata metadata = parse(location, root, () -> MetadataParser.parse(location, root));
    return new TableVersion(new VersionRef(location, metadata.lastUpdatedMillis()), metadata, log);
  }

  /** The same for a view's file. */
  static ViewMetadata readView(Storage storage, String location) {
    ObjectNode root = tree(location, text(storage, location));
    return parsed(location, "view", () -> ViewMetadataParser.fromJson(location, root));
  }

  /** Runs a parser over the metadata, and words its refusal. */
  static <T> T parse(String location, ObjectNode metadata, Supplier<T> parser) {
    TableVersion.requireSupported(metadata.path("format-version").asInt());
    return parsed(location, "table", parser);
  }

  static <T> T parsed(String location, String kind, Supplier<T> parser) {
    try {
      return parser.get();
    } catch (RuntimeException e) {
      // Iceberg's messages quote the offending JSON, which may hold a masked value.
      String reason = String.valueOf(e.getMessage()).replaceFirst("(?s)[{\\[\"].*", "…");
      throw LostFileException.corrupt(
          location, "it is not valid " + kind + " metadata (" + reason + ")", null);
    }
  }

  private static ObjectNode tree(String location, byte[] text) {
    try {
      if (JSON.readTree(text) instanceof ObjectNode root) {
        return root;
      }
      throw LostFileException.corrupt(location, "it holds no JSON object", null);
    } catch (StreamConstraintsException e) {
      throw beyondLimits(location, e);
    } catch (IOException e) {
      String reason =
          text[0] == '{'
              ? "it is not complete JSON"
              : "it is neither JSON nor compressed in a way that can be read";
      throw LostFileException.corrupt(location, reason, null);
    }
  }

  /**
   * All of the file is fetched before any is decoded, so a broken connection is never corruption.
   */
  private static byte[] text(Storage storage, String location) {
    byte[] stored;
    try (InputStream in = storage.open(location)) {
      stored = limited(location, in);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + location, e);
    }
    try (InputStream in = MetadataCodecs.decompress(stored)) {
      return in == null ? stored : limited(location, in);
    } catch (IOException e) {
      if (Failures.chain(e).stream().anyMatch(MemoryLimitException.class::isInstance)) {
        throw LostFileException.overLimit(
            location, "its xz dictionary is over the limit of 64 MB", e);
      }
      throw LostFileException.corrupt(location, "its compressed data is damaged", e);
    }
  }

  private static byte[] limited(String location, InputStream in) throws IOException {
    byte[] bytes = ParseMemory.read(in, MAX_BYTES + 1);
    if (bytes.length > MAX_BYTES) {
      throw LostFileException.overLimit(
          location,
          "it exceeds "
              + (MAX_BYTES >> 20)
              + " MB, a tenth of the heap; expire snapshots or raise -Xmx",
          null);
    }
    return bytes;
  }
}
