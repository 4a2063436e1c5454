package dev.bergwatch.analysis.alerts;

import dev.bergwatch.model.event.Heartbeat;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The state of the job: the newest heartbeat of each of its readers, added up. */
public final class JobStatus {
  private static final Duration CLOCK_SKEW = Duration.ofSeconds(10);

  private final Map<Integer, Beat> byReader = new TreeMap<>();
  private final Instant now;
  private final Duration delay;
  private @Nullable Beat newest;

  private record Beat(Heartbeat data, Instant time) {}

  /** From best to worst. */
  public enum State {
    RUNNING,
    /** Every reader is alive, and some table or catalog cannot be read. */
    DEGRADED,
    /** Some reader, or all, has missed its heartbeats. */
    SILENT
  }

  public JobStatus(Instant now, Duration checkpointInterval) {
    this.now = now;
    this.delay = delayOf(checkpointInterval);
  }

  /** How long a heartbeat may take to be seen. Under exactly-once it waits for a checkpoint. */
  public static Duration delayOf(Duration checkpointInterval) {
    return CLOCK_SKEW.plus(checkpointInterval);
  }

  public void add(Heartbeat heartbeat, Instant time) {
    Beat beat = new Beat(heartbeat, time);
    byReader.merge(heartbeat.reader(), beat, JobStatus::later);
    newest = newest == null ? beat : later(newest, beat);
  }

  public Optional<Instant> lastHeartbeat() {
    return Optional.ofNullable(newest).map(Beat::time);
  }

  public int readers() {
    return newest == null ? 0 : newest.data().readers();
  }

  /** The readers heard from within two of their intervals. */
  public long readersAlive() {
    return current()
        .filter(
            beat -> beat.time().plusMillis(2 * beat.data().intervalMs()).plus(delay).isAfter(now))
        .count();
  }

  public State state() {
    if (newest == null || readersAlive() < readers()) {
      return State.SILENT;
    }
    return sum(Heartbeat::tablesFailing) > 0 || !all(Heartbeat::failingCatalogs).isEmpty()
        ? State.DEGRADED
        : State.RUNNING;
  }

  public int sum(ToIntFunction<Heartbeat> figure) {
    return current().map(Beat::data).mapToInt(figure).sum();
  }

  public <T> List<T> all(Function<Heartbeat, List<T>> list) {
    return current().flatMap(beat -> list.apply(beat.data()).stream()).distinct().toList();
  }

  // After a rescale, the readers of the earlier run would count their tables a second time.
  private Stream<Beat> current() {
    return byReader.values().stream().filter(beat -> beat.data().readers() == readers());
  }

  private static Beat later(Beat one, Beat other) {
    return other.time().isBefore(one.time()) ? one : other;
  }
}
