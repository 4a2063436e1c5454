package dev.bergwatch.connectors.view;

import dev.bergwatch.connectors.catalog.TableName;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** A view between its changes: what a poll needs, and the rest as its stored bytes. */
@SuppressWarnings("ArrayRecordComponent") // Checkpoints take the bytes as they are.
record TrackedView(
    String id,
    TableName name,
    String uuid,
    @Nullable String metadataFile,
    String settled,
    byte[] stored) {

  static TrackedView of(ViewCursor cursor) {
    try {
      return of(cursor, ViewCursor.CODEC.encode(cursor));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static TrackedView restore(byte[] stored) {
    return of(decode(stored), stored);
  }

  ViewCursor cursor() {
    return decode(stored);
  }

  private static TrackedView of(ViewCursor cursor, byte[] stored) {
    return new TrackedView(
        cursor.id(), cursor.name(), cursor.uuid(), cursor.metadataFile(), cursor.settled(), stored);
  }

  private static ViewCursor decode(byte[] stored) {
    try {
      return ViewCursor.CODEC.decode(ViewCursor.CODEC.version(), stored);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
