package dev.bergwatch.analysis.settings;

import dev.bergwatch.connectors.http.Endpoint;
import dev.bergwatch.connectors.storage.Secrets;
import java.net.http.HttpRequest;
import java.util.Map;

/** Reads {@code url}, {@code headers}, {@code timeout} and {@code attempts}. */
public final class EndpointSection {
  private EndpointSection() {}

  /** No problem that it notes repeats the URL or a header's value. */
  public static Endpoint read(String name, Section section) {
    String url = section.required("url", EndpointSection::url, "");
    Section headers = section.section("headers");
    Map<String, String> values = headers.properties();
    values.forEach(
        (header, value) -> {
          try {
            HttpRequest.newBuilder().setHeader(header, value);
          } catch (IllegalArgumentException quotesTheValue) {
            headers.problem(
                header,
                "this header cannot be sent. Check its name, and that its value is one line.");
          }
        });
    return new Endpoint(
        name,
        url,
        values,
        section.interval("timeout", Endpoint.DEFAULT_TIMEOUT),
        section.integer("attempts", Endpoint.DEFAULT_ATTEMPTS, 1, 1000));
  }

  private static String url(String text) {
    return Secrets.hasReference(text) ? text : Endpoint.parse(text).toString();
  }
}
