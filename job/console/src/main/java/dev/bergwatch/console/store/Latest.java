package dev.bergwatch.console.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bergwatch.analysis.alerts.JobStatus;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Heartbeat;
import dev.bergwatch.model.event.Silence;
import dev.bergwatch.model.event.SilencesChanged;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/** Reads the events of which only the newest is kept. */
public final class Latest {
  private Latest() {}

  /** The job's state, by its readers' last heartbeats. */
  public static JobStatus job(Handle handle, Instant now, Duration checkpointInterval) {
    JobStatus status = new JobStatus(now, checkpointInterval);
    for (ChangeEvent event : events(handle, "heartbeat %")) {
      if (event.data() instanceof Heartbeat heartbeat
          && Stream.of(heartbeat.failing(), heartbeat.behind(), heartbeat.failingCatalogs())
              .allMatch(Objects::nonNull)) {
        status.add(heartbeat, event.time());
      }
    }
    return status;
  }

  /** Those in force when the job last listed them. */
  public static List<Silence> silences(Handle handle) {
    return events(handle, "silences").stream()
        .flatMap(event -> Stream.ofNullable(event.data(SilencesChanged.class).silences()))
        .flatMap(List::stream)
        .filter(
            silence -> silence != null && Incoming.time(String.valueOf(silence.endsAt())) != null)
        .toList();
  }

  /** Empty if the JSON is not an event as this release knows them. */
  public static Optional<ChangeEvent> typed(String json) {
    try {
      return ChangeEvent.tryParse(json.getBytes(UTF_8));
    } catch (IllegalArgumentException malformed) {
      return Optional.empty();
    }
  }

  private static List<ChangeEvent> events(Handle handle, String names) {
    return handle
        .select("SELECT json FROM latest WHERE name LIKE ?", names)
        .mapTo(String.class)
        .list()
        .stream()
        .flatMap(json -> typed(json).stream())
        .toList();
  }
}
