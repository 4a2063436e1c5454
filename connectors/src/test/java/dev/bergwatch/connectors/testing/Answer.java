package dev.bergwatch.connectors.testing;

import dev.bergwatch.model.event.EventJson;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Map;

/**
 * What a test has a {@link RestServer} say in place of its own answer.
 *
 * @param body text is sent as it is, and anything else as JSON
 */
public record Answer(int status, Object body, Map<String, String> headers) {

  public static Answer ok(Object body) {
    return new Answer(200, body, Map.of());
  }

  public static Answer error(int status, String type, String message) {
    return new Answer(
        status,
        Map.of("error", Map.of("code", status, "type", type, "message", message)),
        Map.of());
  }

  void writeTo(HttpServletResponse response) throws IOException {
    response.setStatus(status);
    headers.forEach(response::setHeader);
    response
        .getOutputStream()
        .write(
            body instanceof String text
                ? text.getBytes(StandardCharsets.UTF_8)
                : EventJson.bytes(body));
  }
}
