package dev.bergwatch.connectors.notification;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectReader;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What any transport delivers: a body, and headers by their names in lower case. */
final class Message {
  static final int MAX_BYTES = 1 << 20;

  private static final ObjectReader JSON =
      EventJson.mapper().reader().with(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private final byte[] body;
  private final Function<String, @Nullable String> headers;

  Message(byte[] body, Function<String, @Nullable String> headers) {
    this.body = body;
    this.headers = headers;
  }

  static Message of(String body) {
    return new Message(body.getBytes(UTF_8), name -> null);
  }

  boolean isTooLarge() {
    return body.length > MAX_BYTES;
  }

  @Nullable String header(String name) {
    return headers.apply(name.toLowerCase(Locale.ROOT));
  }

  /** The body, which must be an object. */
  JsonNode json() {
    JsonNode json = anyJson();
    if (!json.isObject()) {
      throw new MalformedException("the body is not a JSON object");
    }
    return json;
  }

  /** The body, which may also be empty or {@code null}. */
  JsonNode anyJson() {
    try {
      return JSON.readTree(body);
    } catch (IOException quotesTheBody) {
      throw new MalformedException("the body is not JSON");
    }
  }

  /**
   * The body without the wrapper that SNS may have put around it. Empty for SNS's own messages: to
   * confirm a subscription would be to fetch a URL that a message names.
   */
  Optional<JsonNode> outOfSns() {
    JsonNode json = json();
    if (!json.has("TopicArn")) {
      return Optional.of(json);
    }
    return json.path("Type").asText().equals("Notification")
        ? Optional.of(of(json.path("Message").asText()).json())
        : Optional.empty();
  }
}
