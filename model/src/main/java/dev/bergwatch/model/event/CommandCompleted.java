package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The job's answer to a command.
 *
 * @param detail one line for people
 * @param requestedBy as the sender named itself
 * @param silences those in force, in the answer to {@code list_silences} alone
 */
public record CommandCompleted(
    String commandId,
    Kind command,
    Status status,
    String detail,
    String requestedBy,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<Silence> silences)
    implements EventData {

  /** What the job was asked for. */
  public enum Kind {
    INVENTORY,
    SILENCE,
    UNSILENCE,
    DESCRIBE,
    LIST_SILENCES
  }

  /** Whether the job took the command. What an accepted one asks for may still be under way. */
  public enum Status {
    ACCEPTED,
    REFUSED
  }
}
