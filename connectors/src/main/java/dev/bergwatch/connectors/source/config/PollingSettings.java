package dev.bergwatch.connectors.source.config;

import java.io.Serializable;
import java.time.Duration;

/**
 * How often catalogs are asked.
 *
 * @param maxPollsPerSecond for each catalog, across all readers; beyond it idle tables wait longer
 * @param discoveryInterval the wait between two listings of a catalog
 * @param dropAfter how long, at least, a table must be absent before it counts as dropped
 * @param heartbeatInterval zero for no heartbeats
 * @param bulkDetection whether a catalog that can tell many pointers at once is asked that way
 */
public record PollingSettings(
    Duration pollInterval,
    int maxPollsPerSecond,
    Duration discoveryInterval,
    Duration dropAfter,
    Duration heartbeatInterval,
    boolean bulkDetection)
    implements Serializable {

  public static final PollingSettings DEFAULT =
      new PollingSettings(
          Duration.ofSeconds(1),
          200,
          Duration.ofSeconds(5),
          Duration.ofSeconds(10),
          Duration.ofSeconds(30),
          true);
}
