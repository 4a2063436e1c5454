package dev.bergwatch.connectors.control;

import dev.bergwatch.model.event.Event;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The job's end of the way that commands travel. One thread at a time reads it, and may go on after
 * a failure.
 */
public interface CommandSource extends AutoCloseable {
  /** The most that one read gives. */
  int MAX_PER_READ = 20;

  /**
   * How far a source has been read.
   *
   * @param source its {@link #name}
   * @param sinceMs when the job first listened to it. Older commands were meant for another job.
   * @param offsets by partition
   */
  record Position(String source, long sinceMs, Map<String, Long> offsets) {}

  /**
   * What one read found.
   *
   * @param junk how many records or files were not commands
   * @param drained whether all that waited at the start has now been read
   */
  record Batch(List<Command> commands, Position after, int junk, boolean drained) {}

  /** Tells this source from one that another configuration names. */
  String name();

  /** Waits for a moment at most. A command may come more than once. */
  Batch read(Position from);

  /**
   * A checkpoint holds the command, so it need not come again.
   *
   * @param answer its {@code command.completed}; null for a command that was answered long ago
   */
  void settle(String commandId, @Nullable Event answer);

  /** The only method that another thread may call. */
  @Override
  void close();
}
