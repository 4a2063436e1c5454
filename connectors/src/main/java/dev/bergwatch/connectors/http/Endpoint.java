package dev.bergwatch.connectors.http;

import java.io.Serializable;
import java.net.URI;
import java.time.Duration;
import java.util.Map;

/**
 * Where requests are posted.
 *
 * @param name stands for the endpoint in logs and in state, because its URL is a secret
 * @param url like the headers' values, may hold secret references, resolved for each request
 * @param timeout for one attempt, from connecting to the response's end
 * @param attempts for one request, after which it is dropped
 * @param spacing the least time between two messages
 */
public record Endpoint(
    String name,
    String url,
    Map<String, String> headers,
    Duration timeout,
    int attempts,
    Duration spacing)
    implements Serializable {
  public static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(10);
  public static final int DEFAULT_ATTEMPTS = 10;

  public Endpoint {
    headers = Map.copyOf(headers);
  }

  public Endpoint(
      String name, String url, Map<String, String> headers, Duration timeout, int attempts) {
    this(name, url, headers, timeout, attempts, Duration.ZERO);
  }

  public Endpoint spaced(Duration least) {
    return new Endpoint(name, url, headers, timeout, attempts, least);
  }

  /** Parses a resolved URL. The exception for a bad one does not repeat it. */
  public static URI parse(String url) {
    try {
      URI uri = new URI(url.strip());
      boolean http =
          "http".equalsIgnoreCase(uri.getScheme()) || "https".equalsIgnoreCase(uri.getScheme());
      if (http && uri.getRawUserInfo() != null) {
        throw new IllegalArgumentException(
            "a user in the URL is not sent. Use an Authorization header");
      }
      if (http && uri.getHost() != null) {
        return uri;
      }
    } catch (java.net.URISyntaxException quotesTheUrl) {
      throw new IllegalArgumentException(
          "expected a URL, without spaces or other illegal characters");
    }
    throw new IllegalArgumentException("expected http:// or https:// and a host name");
  }

  @Override
  public String toString() {
    return name;
  }
}
