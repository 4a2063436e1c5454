package dev.bergwatch.console.query;

import org.jdbi.v3.core.Handle;

/**
 * The lake in figures.
 *
 * @param tables those that are live
 * @param unconfirmed those of them that the job has not described since the console missed events
 * @param skippedRecords records of the topics that were no events
 */
public record LakeSummary(
    long tables,
    long bytes,
    long failing,
    long unconfirmed,
    long openAlerts,
    long silencedAlerts,
    long openRequests,
    long skippedRecords) {

  public static LakeSummary of(Handle handle) {
    return handle
        .select(
            """
            SELECT count(*), sum(CAST(bytes AS DOUBLE PRECISION)), count(failure),
              count(*) FILTER (WHERE NOT described),
              (SELECT count(*) FROM alerts WHERE state = 'OPEN'),
              (SELECT count(*) FROM alerts WHERE state = 'SILENCED'),
              (SELECT count(*) FROM requests WHERE open = TRUE),
              (SELECT skipped FROM progress)
            FROM tables WHERE state = 'LIVE' AND NOT is_view""")
        .map(
            (row, context) ->
                new LakeSummary(
                    row.getLong(1),
                    (long) row.getDouble(2),
                    row.getLong(3),
                    row.getLong(4),
                    row.getLong(5),
                    row.getLong(6),
                    row.getLong(7),
                    row.getLong(8)))
        .one();
  }
}
