package dev.bergwatch.connectors.tail;

import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.Masking;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;

/**
 * How one table is reported.
 *
 * @param resync whether an inventory follows whenever file events alone cannot keep a mirror whole
 * @param rewindAfter how long a head that does not descend from the cursor is taken for a stale
 *     read
 * @param historyOf the tables for which a {@code table.history} signal is sent
 */
public record TailSettings(
    Start start,
    FileDetail files,
    boolean resync,
    Masking masking,
    Duration rewindAfter,
    List<Glob> historyOf)
    implements Serializable {

  public static final TailSettings DEFAULT =
      new TailSettings(
          Start.LATEST,
          FileDetail.EVENTS,
          false,
          Masking.DEFAULT,
          Duration.ofSeconds(30),
          List.of());

  boolean keepsMirrors() {
    return resync && files == FileDetail.EVENTS;
  }

  /** Whether these are the settings for a mirror that is built from nothing. */
  public boolean buildsMirrors() {
    return keepsMirrors() && start.mode() == Start.Mode.INVENTORY;
  }

  public TailSettings withStart(Start other) {
    return new TailSettings(other, files, resync, masking, rewindAfter, historyOf);
  }

  public TailSettings withFiles(FileDetail other) {
    return new TailSettings(start, other, resync, masking, rewindAfter, historyOf);
  }

  public TailSettings withResync(boolean other) {
    return new TailSettings(start, files, other, masking, rewindAfter, historyOf);
  }

  public TailSettings withRewindAfter(Duration other) {
    return new TailSettings(start, files, resync, masking, other, historyOf);
  }

  public TailSettings withHistoryOf(List<Glob> tables) {
    return new TailSettings(start, files, resync, masking, rewindAfter, tables);
  }
}
