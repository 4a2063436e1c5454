package dev.bergwatch.console.ingest;

import org.jspecify.annotations.Nullable;

/**
 * How the reading of the topics is going.
 *
 * @param unread the records that Kafka has and the database does not
 * @param trouble what keeps it from reading, with the fix
 * @param describing while it waits for the job to describe the tables: how that stands
 */
public record IngestStatus(long unread, @Nullable String trouble, @Nullable String describing) {
  static final IngestStatus STARTING = new IngestStatus(0, null, null);
}
