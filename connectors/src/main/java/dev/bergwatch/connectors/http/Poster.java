package dev.bergwatch.connectors.http;

import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.Secrets;
import dev.bergwatch.connectors.storage.SetupException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Makes single attempts at an endpoint. Redirects are not followed: they would leak its headers.
 */
public final class Poster {
  private final Endpoint endpoint;
  private final HttpClient client;

  /**
   * How an attempt ended.
   *
   * @param words hold neither the URL nor any text that the server sent
   * @param retryAfter how long the server asked us to wait, or zero
   */
  public record Answer(boolean accepted, String words, boolean retriable, Duration retryAfter) {
    static Answer passing(String cause) {
      return new Answer(false, cause, true, Duration.ZERO);
    }
  }

  public Poster(Endpoint endpoint) {
    this.endpoint = endpoint;
    this.client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .connectTimeout(endpoint.timeout())
            .build();
  }

  /** Posts JSON. */
  public Answer post(byte[] body) throws InterruptedException {
    HttpRequest request;
    try {
      request = request(body);
    } catch (SetupException | IllegalArgumentException e) {
      // Retried, since a secret's file may be in the middle of being replaced.
      return Answer.passing(Failures.describe(e));
    }
    // The request's own timeout ends with the headers, and a body can trickle for ever.
    Future<HttpResponse<Void>> pending =
        client.sendAsync(request, HttpResponse.BodyHandlers.discarding());
    try {
      return judge(pending.get(endpoint.timeout().toMillis(), TimeUnit.MILLISECONDS));
    } catch (TimeoutException e) {
      return Answer.passing("no answer within " + endpoint.timeout().toMillis() + " ms");
    } catch (ExecutionException e) {
      Throwable cause = Objects.requireNonNullElse(e.getCause(), e);
      return Answer.passing("the connection failed (" + cause.getClass().getSimpleName() + ")");
    } finally {
      pending.cancel(true);
    }
  }

  private HttpRequest request(byte[] body) {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(Endpoint.parse(Secrets.resolve(endpoint.url())))
            .header("Content-Type", "application/json")
            .header("User-Agent", "bergwatch")
            .POST(HttpRequest.BodyPublishers.ofByteArray(body));
    endpoint
        .headers()
        .forEach(
            (name, value) -> {
              try {
                request.setHeader(name, Secrets.resolve(value));
              } catch (IllegalArgumentException quotesTheValue) {
                throw new IllegalArgumentException(
                    "the header " + name + " cannot be sent as it is set");
              }
            });
    return request.build();
  }

  private static Answer judge(HttpResponse<Void> response) {
    int status = response.statusCode();

    Duration retryAfter =
        response
            .headers()
            .firstValue("Retry-After")
            .filter(seconds -> seconds.matches("\\d{1,9}"))
            .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
            .orElse(Duration.ZERO);
    return new Answer(
        status / 100 == 2,
        "HTTP " + status,
        status >= 500 || status == 408 || status == 429,
        retryAfter);
  }
}
