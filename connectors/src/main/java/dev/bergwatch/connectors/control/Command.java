package dev.bergwatch.connectors.control;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.model.event.CommandCompleted.Kind;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A command as it travels. Anyone who may write to the topic can send anything, so the job checks
 * every field again.
 *
 * @param id 32 hex digits. A command that comes again under the same id does nothing.
 * @param replyTo the {@code changes} topic of the job that is meant, since two jobs that name their
 *     topics one by one share the default control topic; null for any job
 * @param table of an inventory
 * @param tables the glob of a silence
 * @param silenceId the silence to end
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Command(
    String id,
    Kind command,
    String requestedBy,
    long sentAtMs,
    @Nullable String replyTo,
    @Nullable String table,
    @Nullable String tables,
    @Nullable String rule,
    @Nullable String reason,
    @Nullable Long durationMs,
    @Nullable String silenceId) {

  /** Anything longer is not a command. */
  static final int MAX_BYTES = 16 << 10;

  private static final Pattern ID = Pattern.compile("[0-9a-f]{32}");

  /** Who sends a command, and when. */
  public record Sender(String name, long nowMs) {
    public Command inventory(String table) {
      return new Command(
          newId(), Kind.INVENTORY, name, nowMs, null, table, null, null, null, null, null);
    }

    public Command silence(String tables, @Nullable String rule, String reason, Duration duration) {
      return new Command(
          newId(),
          Kind.SILENCE,
          name,
          nowMs,
          null,
          null,
          tables,
          rule,
          reason,
          duration.toMillis(),
          null);
    }

    public Command unsilence(String silenceId) {
      return new Command(
          newId(), Kind.UNSILENCE, name, nowMs, null, null, null, null, null, null, silenceId);
    }

    public Command listSilences() {
      return plain(Kind.LIST_SILENCES);
    }

    public Command describe() {
      return plain(Kind.DESCRIBE);
    }

    private Command plain(Kind kind) {
      return new Command(newId(), kind, name, nowMs, null, null, null, null, null, null, null);
    }

    private static String newId() {
      return UUID.randomUUID().toString().replace("-", "");
    }
  }

  /** Empty for whatever is not a command of this release. */
  static Optional<Command> parse(byte @Nullable [] json) {
    if (json == null || json.length > MAX_BYTES) {
      return Optional.empty();
    }
    try {
      JsonNode tree = EventJson.mapper().readTree(json);
      boolean whole =
          ID.matcher(tree.path("id").asText()).matches()
              && tree.path("command").isTextual()
              && tree.path("requested_by").isTextual()
              && tree.path("sent_at_ms").isIntegralNumber();
      return whole
          ? Optional.of(EventJson.mapper().treeToValue(tree, Command.class))
          : Optional.empty();
    } catch (IOException | IllegalArgumentException e) {
      return Optional.empty();
    }
  }

  /** Whether the job will read it. There is room left for the name of a topic. */
  public boolean fits() {
    return toJson().length <= MAX_BYTES - 512;
  }

  Command replyingTo(String topic) {
    return new Command(
        id,
        command,
        requestedBy,
        sentAtMs,
        topic,
        table,
        tables,
        rule,
        reason,
        durationMs,
        silenceId);
  }

  byte[] toJson() {
    return EventJson.bytes(this);
  }
}
