package dev.bergwatch.connectors.tail;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.digest.SnapshotSummaryView;
import dev.bergwatch.model.digest.Snapshots;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.TableHistory;
import dev.bergwatch.model.policy.Masking;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** Makes the {@code table.history} signal, from snapshot summaries alone. */
final class RetainedCommits {
  /** Two weeks of a commit a minute. */
  private static final int MAX_COMMITS = 20_160;

  private RetainedCommits() {}

  /** The commits up to the cursor's version that the head still has. */
  static Event upTo(Cursor cursor, TableMetadata head, Masking masking) {
    Digest reported = requireNonNull(cursor.digest());
    Long main = reported.mainSnapshotId();
    Deque<TableHistory.Commit> commits = new ArrayDeque<>();
    for (long id : main == null ? Set.<Long>of() : reported.snapshots().lineOf(main)) {
      Snapshot snapshot = head.snapshot(id);
      if (snapshot == null || commits.size() == MAX_COMMITS) {
        break;
      }
      SnapshotSummaryView summary =
          new SnapshotSummaryView(Snapshots.describe(snapshot, List.of(), masking));
      if (summary.addsData()) {
        commits.addFirst(new TableHistory.Commit(snapshot.timestampMillis(), summary.newRows()));
      }
    }
    return cursor
        .scope(reported.version().lastUpdatedMs(), "retained")
        .event(EventType.TABLE_HISTORY, new TableHistory(List.copyOf(commits)));
  }
}
