package dev.bergwatch.connectors.source.config;

import dev.bergwatch.model.policy.Glob;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;

/**
 * What the feeds need of the source, beyond its events.
 *
 * @param tickedTables get a {@code table.current} signal when they are found unchanged, at most
 *     every {@code tickInterval}
 * @param labelProperties those that {@code table.failed} carries
 */
public record SourceNeeds(
    List<Glob> tickedTables, Duration tickInterval, List<String> labelProperties)
    implements Serializable {
  public static final SourceNeeds NONE = new SourceNeeds(List.of(), Duration.ZERO, List.of());
}
