package dev.bergwatch.connectors.view;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.catalog.ViewPoll;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.model.event.Event;
import java.util.List;
import java.util.function.Predicate;
import org.apache.iceberg.view.ViewMetadata;
import org.jspecify.annotations.Nullable;

/** Polls one name, on a thread of the pool. */
record ViewPoller(CatalogClient client, ViewTail tail, WatchSettings watch) {

  /** What a poll found. */
  sealed interface Outcome {}

  record Unchanged() implements Outcome {}

  record Missing() implements Outcome {}

  /** The head is older than the cursor, and not yet believed. */
  record Behind() implements Outcome {}

  /** The name holds a view that may have had another, or in place of another. */
  record Unexpected(String uuid) implements Outcome {}

  record Advanced(TrackedView view, List<Event> events) implements Outcome {
    Advanced(ViewTail.Step step) {
      this(TrackedView.of(step.cursor()), step.events());
    }
  }

  /** The events of a rename or a drop, and the view unless that was its last. */
  record Announced(@Nullable TrackedView view, List<Event> events) {}

  Announced announce(Absences.Fate fate, Runnable onProgress, long nowMs) {
    onProgress.run();
    TableName to = fate.renamedTo();
    if (to == null) {
      return new Announced(null, tail.dropped(fate.view().cursor(), nowMs));
    }
    boolean watched = watch.tables().matches(to.key());
    ViewTail.Step step = tail.renamed(fate.view().cursor(), to, watched, nowMs);
    return new Announced(watched ? TrackedView.of(step.cursor()) : null, step.events());
  }

  Outcome pollKnown(TrackedView view, boolean believeRewind, long nowMs) {
    ViewPoll poll =
        client.pollView(view.name(), tail.isSettled(view.settled()) ? view.metadataFile() : null);
    if (!(poll instanceof ViewPoll.Found found)) {
      return poll instanceof ViewPoll.Missing ? new Missing() : new Unchanged();
    }
    if (!found.head().uuid().equals(view.uuid())) {
      return new Unexpected(found.head().uuid());
    }
    ViewCursor cursor = view.cursor();
    return !believeRewind && tail.isBehind(cursor, found.head())
        ? new Behind()
        : new Advanced(tail.advance(cursor, found.head(), nowMs));
  }

  /**
   * @param mayHaveMoved tests a UUID
   */
  Outcome pollNew(
      TableName name, Predicate<String> mayHaveMoved, CatalogProgress progress, long nowMs) {
    if (!(client.pollView(name, null) instanceof ViewPoll.Found found)) {
      return new Missing();
    }
    ViewMetadata head = found.head();
    if (!watch.tables().matches(name.key()) || mayHaveMoved.test(head.uuid())) {
      return new Unexpected(head.uuid());
    }
    Start start = progress.isNew(head) ? null : watch.settingsOf(name.key()).start();
    return new Advanced(tail.begin(name, head, start, nowMs));
  }
}
