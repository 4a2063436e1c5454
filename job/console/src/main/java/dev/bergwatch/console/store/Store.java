package dev.bergwatch.console.store;

import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.model.policy.Masking;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;
import org.jdbi.v3.core.statement.PreparedBatch;
import org.jspecify.annotations.Nullable;

/**
 * Writes to the database. Records and their positions go in one transaction, and an event's id is
 * unique, so each event is stored once however often it is sent or read.
 */
public final class Store {
  private final Database database;
  private final Masking masking;
  private final InstantSource clock;

  /**
   * How far the topics have been stored.
   *
   * @param batch the number of batches so far, which the next must name
   */
  public record Progress(long batch, List<Position> positions) {}

  /**
   * How sure the console is of its tables.
   *
   * @param describeWanted true from a loss until the job has agreed to describe them
   * @param confirmed the live tables whose state is known
   * @param unconfirmed the others, and such views
   */
  public record Coverage(boolean describeWanted, long confirmed, long unconfirmed) {}

  public Store(Database database, Masking masking, InstantSource clock) {
    this.database = database;
    this.masking = masking;
    this.clock = clock;
  }

  public Progress progress() {
    return database.write(
        handle ->
            new Progress(
                handle.select("SELECT batch FROM progress").mapTo(Long.class).one(),
                handle
                    .select("SELECT * FROM positions")
                    .map(
                        (row, context) ->
                            new Position(
                                row.getString(1), row.getInt(2), row.getString(3), row.getLong(4)))
                    .list()));
  }

  /**
   * Parses records, which needs no transaction.
   *
   * @param loss what was lost before them, if anything
   */
  public Batch parse(@Nullable Loss loss, List<Received> records) {
    Stream<Received> gap =
        Stream.ofNullable(loss).map(lost -> lost.asEvent(newestEventMs(), clock.millis()));
    return Batch.of(loss, Stream.concat(gap, records.stream()).toList(), masking);
  }

  /**
   * Stores a batch, and the positions after it.
   *
   * @return false, with nothing stored, if another console has stored a batch of this number
   */
  public boolean write(long number, Batch batch, List<Position> positions) {
    Loss loss = batch.loss();
    return database.write(
        handle -> {
          if (handle.execute("UPDATE progress SET batch = batch + 1 WHERE batch = ?", number)
              == 0) {
            return false;
          }
          if (loss != null) {
            doubt(handle, loss.topics());
          }
          new BatchWriter(handle, batch, clock.millis()).write();
          PreparedBatch upsert =
              handle.prepareBatch(
                  """
                  INSERT INTO positions VALUES (?, ?, ?, ?)
                  ON CONFLICT (topic, topic_partition) DO UPDATE
                  SET topic_id = excluded.topic_id, next_offset = excluded.next_offset""");
          positions.forEach(
              at -> upsert.add(at.topic(), at.partition(), at.topicId(), at.nextOffset()));
          upsert.execute();
          return true;
        });
  }

  public Coverage coverage() {
    return database.read(
        handle ->
            handle
                .select(
                    """
                    SELECT (SELECT describe_wanted FROM progress), count(*) FILTER (WHERE described AND NOT is_view),
                      count(*) FILTER (WHERE NOT described)
                    FROM tables WHERE state = 'LIVE'""")
                .map(
                    (row, context) ->
                        new Coverage(row.getBoolean(1), row.getLong(2), row.getLong(3)))
                .one());
  }

  /** Takes every table as unconfirmed, until the job has described it. */
  public void doubtTables() {
    change(handle -> doubt(handle, Set.of(Topic.CHANGES)));
  }

  /** Notes the command whose answer is awaited. */
  public void describeAsked(String commandId) {
    change(handle -> handle.execute("UPDATE progress SET describe_id = ?", commandId));
  }

  /** For when the job has described all its tables, and these were not among them. */
  public void unwatchUnconfirmed() {
    change(
        handle ->
            handle.execute(
                "UPDATE tables SET state = 'UNWATCHED' WHERE state = 'LIVE' AND NOT described"));
  }

  /** Ends the day in which an alert about a change is open. */
  public void closeOldAlerts() {
    change(
        handle -> {
          AlertRows alerts = new AlertRows(handle, clock.millis());
          alerts.closeOld();
          alerts.flush();
        });
  }

  /**
   * Deletes some of what was stored longer ago than the retention.
   *
   * @return whether more is left to delete
   */
  public boolean expire(Duration retention) {
    return database.write(
        handle -> new Expiry(handle, clock.millis() - retention.toMillis()).run());
  }

  /** Of the last few, since one alone may be the baseline of a table that has long been idle. */
  private @Nullable Long newestEventMs() {
    return database
        .read(
            handle ->
                handle
                    .select(
                        "SELECT max(at_ms) FROM (SELECT at_ms FROM events ORDER BY seq DESC LIMIT 1000) e")
                    .mapTo(Long.class)
                    .findOne())
        .orElse(null);
  }

  private void doubt(Handle handle, Set<Topic> topics) {
    if (topics.contains(Topic.CHANGES)) {
      handle.execute("UPDATE tables SET described = FALSE WHERE state = 'LIVE'");
    }
    if (topics.contains(Topic.ALERTS)) {
      AlertRows alerts = new AlertRows(handle, clock.millis());
      alerts.forgetStanding();
      alerts.flush();
    }
    if (topics.contains(Topic.MAINTENANCE)) {
      new RequestRows(handle).forgetOpen(clock.millis());
    }
    if (!Set.of(Topic.LINEAGE, Topic.READINESS).containsAll(topics)) {
      handle.execute("UPDATE progress SET describe_wanted = TRUE, describe_id = NULL");
    }
  }

  private void change(Consumer<Handle> changes) {
    database.write(
        handle -> {
          changes.accept(handle);
          return true;
        });
  }
}
