package dev.bergwatch.connectors.source;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.lifecycle.Directive;
import dev.bergwatch.connectors.lifecycle.LifecycleChange;
import dev.bergwatch.connectors.lifecycle.LifecycleChangeFormat;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import org.jspecify.annotations.Nullable;

/**
 * What has been said of a table beside its log.
 *
 * @param held a notice that waits for a checkpoint to hold it
 * @param noticedAtMs when it was decided
 * @param notices how many have gone out; it makes their ids
 * @param directives the number of the last directive that was taken up
 * @param failure the cause, while the table is known to be failing
 * @param closed whether nothing more will be said
 */
record TableStatus(
    @Nullable LifecycleChange held,
    long noticedAtMs,
    int notices,
    int directives,
    @Nullable String failure,
    boolean closed) {
  static final TableStatus NEW = new TableStatus(null, 0, 0, 0, null, false);

  TableStatus holding(LifecycleChange notice, long nowMs) {
    return new TableStatus(notice, nowMs, notices, directives, failure, closed);
  }

  TableStatus holding(Directive directive, long nowMs) {
    return new TableStatus(directive.notice(), nowMs, notices, directive.number(), failure, closed);
  }

  boolean holdsDirective() {
    return held != null && (held.ends() || held instanceof LifecycleChange.Renamed);
  }

  /** After the held notice has gone out. */
  TableStatus told() {
    LifecycleChange notice = requireNonNull(held);
    String cause =
        notice instanceof LifecycleChange.Failed failed
            ? failed.cause()
            : notice instanceof LifecycleChange.Recovered ? null : failure;
    return new TableStatus(null, 0, notices + 1, directives, cause, notice.ends());
  }

  /** After a notice that did not have to wait. */
  TableStatus counted() {
    // A held notice may have gone out before the restore, and must keep its id.
    return held != null ? this : new TableStatus(null, 0, notices + 1, directives, failure, closed);
  }

  void write(StateWriter out) {
    out.optional(held, LifecycleChangeFormat::write)
        .number(noticedAtMs)
        .number(notices)
        .number(directives)
        .optionalText(failure)
        .flag(closed);
  }

  static TableStatus read(StateReader in) {
    return new TableStatus(
        in.optional(LifecycleChangeFormat::read),
        in.number(),
        in.integer(),
        in.integer(),
        in.optionalText(),
        in.flag());
  }
}
