package dev.bergwatch.connectors.view;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.concurrent.Backoff;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The views of a catalog that cannot be read. Each is asked for less and less often. */
final class ViewTroubles {
  private static final Logger LOG = LoggerFactory.getLogger(ViewTroubles.class);
  private static final Backoff RETRY = new Backoff(1000, 300_000);

  private final Map<TableName, Failure> failures = new HashMap<>();

  private record Failure(String line, int count, long retryAtMs) {}

  /** Returns the line that tells of it. */
  String failed(TableName view, String cause, long nowMs) {
    Failure last = failures.get(view);
    if (last == null) {
      LOG.warn("Cannot read the view {}; trying again until it works: {}", view, cause);
    }
    int count = last == null ? 1 : last.count() + 1;
    String line = view + ": " + cause;
    failures.put(view, new Failure(line, count, nowMs + RETRY.delayMs(count)));
    return line;
  }

  void cleared(TableName view) {
    failures.remove(view);
  }

  /** The line of a failure that is not yet due for another try. */
  Optional<String> standing(TableName view, long nowMs) {
    return Optional.ofNullable(failures.get(view))
        .filter(failure -> nowMs < failure.retryAtMs())
        .map(Failure::line);
  }

  void keepOnly(Set<TableName> names) {
    failures.keySet().retainAll(names);
  }
}
