package dev.bergwatch.model.event;

import dev.bergwatch.model.Internal;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Keeps alerts from the webhooks for a time.
 *
 * @param id that of the command which made it
 * @param tables a glob over {@code catalog.namespace.table}
 * @param rule null for every rule
 */
public record Silence(
    String id,
    String tables,
    @Nullable String rule,
    String reason,
    String createdBy,
    String startsAt,
    String endsAt) {

  @Internal
  public long endMs() {
    return Instant.parse(endsAt).toEpochMilli();
  }
}
