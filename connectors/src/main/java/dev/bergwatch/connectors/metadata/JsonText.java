package dev.bergwatch.connectors.metadata;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.util.Arrays;
import java.util.OptionalInt;

/** JSON in UTF-8 that is parsed in pieces, so that some of it can be stepped over. */
final class JsonText {
  /**
   * Jackson cannot skip ahead. So a new parser goes on, and is shown this in place of what came
   * before.
   */
  private static final byte[] RESUMED = "{\"\":[]".getBytes(US_ASCII);

  private final ObjectMapper mapper;
  private final byte[] bytes;
  private long tokens;

  /** An object, and the offset after it. */
  record Value(ObjectNode tree, int end) {}

  /** Reads some of an object's members in Jackson's place. */
  interface MemberReader {
    /**
     * @param before the members that precede it
     * @param offset where its value begins, which is an array or an object
     * @return the offset after the value, or nothing to leave it to Jackson
     */
    OptionalInt read(String name, ObjectNode before, int offset) throws IOException;
  }

  /** The mapper must have a limit on tokens. */
  JsonText(ObjectMapper mapper, byte[] bytes) {
    this.mapper = mapper;
    this.bytes = bytes;
  }

  byte[] bytes() {
    return bytes;
  }

  Value objectAt(int offset) throws IOException {
    try (JsonParser parser = open(offset)) {
      ObjectNode tree = mapper.readTree(parser);
      count(parser);
      return new Value(tree, offset + offsetOf(parser));
    }
  }

  /** The tree lacks the members that the reader took. */
  Value objectAt(int offset, MemberReader reader) throws IOException {
    ObjectNode tree = mapper.createObjectNode();
    int origin = offset;
    JsonParser parser = open(offset);
    try {
      for (String name; (name = parser.nextFieldName()) != null; ) {
        OptionalInt end =
            parser.nextToken().isStructStart()
                ? reader.read(name, tree, origin + offsetOf(parser) - 1)
                : OptionalInt.empty();
        if (end.isEmpty()) {
          tree.set(name, mapper.readTree(parser));
        } else {
          count(parser);
          parser.close();
          origin = end.getAsInt() - RESUMED.length;
          parser = resumeAt(origin);
        }
      }
      count(parser);
      return new Value(tree, origin + offsetOf(parser));
    } finally {
      parser.close();
    }
  }

  private JsonParser open(int offset) throws IOException {
    JsonParser parser = mapper.createParser(bytes, offset, bytes.length - offset);
    // Jackson counts no bytes in other encodings.
    if (parser.nextToken() != JsonToken.START_OBJECT || offsetOf(parser) < 0) {
      throw new IOException("Expected an object in UTF-8");
    }
    return parser;
  }

  private JsonParser resumeAt(int origin) throws IOException {
    byte[] rest = Arrays.copyOfRange(bytes, origin, bytes.length);
    System.arraycopy(RESUMED, 0, rest, 0, RESUMED.length);
    JsonParser parser = mapper.createParser(rest);
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      // Up to the end of the stand-in.
    }
    return parser;
  }

  /** The mapper's limit on tokens holds for all the pieces together. */
  private void count(JsonParser parser) throws IOException {
    tokens += parser.currentTokenCount();
    mapper.getFactory().streamReadConstraints().validateTokenCount(tokens);
  }

  private static int offsetOf(JsonParser parser) {
    return (int) parser.currentLocation().getByteOffset();
  }
}
