package dev.bergwatch.connectors.http;

import dev.bergwatch.connectors.concurrent.Threads;
import dev.bergwatch.connectors.storage.ParseMemory;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.util.PropertyUtil;

/**
 * How long a request by Iceberg's REST client may take, with its retries. That client sleeps for as
 * long as {@code Retry-After} says, and ignores an interrupt while it reads.
 */
public record RestDeadline(Duration limit) {
  public static final String CONNECT_TIMEOUT = "rest.client.connection-timeout-ms";
  public static final String READ_TIMEOUT = "rest.client.socket-timeout-ms";

  /** Zero turns a timeout of the HTTP client off, but not the deadline. */
  private static final Duration INSTEAD_OF_NO_TIMEOUT = Duration.ofSeconds(30);

  /** A thread for each waiting caller, and for each connection whose caller has given up. */
  private static final ExecutorService REQUESTS = Threads.cached("rest");

  /** As long as one try may be silent under a catalog's properties. */
  public static RestDeadline of(Map<String, String> properties) {
    return new RestDeadline(
        timeout(properties, CONNECT_TIMEOUT).plus(timeout(properties, READ_TIMEOUT)));
  }

  /** Makes the request on another thread, and throws what it throws. An interrupt ends the wait. */
  public <T> T call(Callable<T> request) {
    Future<T> answer = REQUESTS.submit(ParseMemory.inheriting(request));
    try {
      // A wait for our own memory is no fault of the server's.
      while (!isAnswered(answer)) {
        if (!ParseMemory.hasWaited()) {
          throw new RESTException(
              "The request timed out after %s ms: the server is too slow, or asked for a longer wait"
                  + " with Retry-After. If it is just slow, raise %s",
              limit.toMillis(), READ_TIMEOUT);
        }
      }
      return Threads.join(answer);
    } finally {
      answer.cancel(true);
    }
  }

  private boolean isAnswered(Future<?> answer) {
    try {
      answer.get(limit.toMillis(), TimeUnit.MILLISECONDS);
      return true;
    } catch (ExecutionException | TimeoutException e) {
      return answer.isDone();
    } catch (InterruptedException e) {
      throw Threads.interrupted();
    }
  }

  private static Duration timeout(Map<String, String> properties, String key) {
    long ms = PropertyUtil.propertyAsLong(properties, key, 0);
    return ms > 0 ? Duration.ofMillis(ms) : INSTEAD_OF_NO_TIMEOUT;
  }
}
