package dev.bergwatch.connectors.source.split;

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
 * @param held a change that waits for a checkpoint to hold it
 * @param decidedAtMs when it was decided
 * @param announcements how many have gone out; it makes their ids
 * @param directives the number of the last directive that was taken up
 * @param failure the cause, while the table is known to be failing
 * @param closed whether nothing more will be said
 */
public record TableStatus(
    @Nullable LifecycleChange held,
    long decidedAtMs,
    int announcements,
    int directives,
    @Nullable String failure,
    boolean closed) {
  public static final TableStatus NEW = new TableStatus(null, 0, 0, 0, null, false);

  public TableStatus holding(LifecycleChange change, long nowMs) {
    return new TableStatus(change, nowMs, announcements, directives, failure, closed);
  }

  public TableStatus holding(Directive directive, long nowMs) {
    return new TableStatus(
        directive.change(), nowMs, announcements, directive.number(), failure, closed);
  }

  public boolean holdsDirective() {
    return held != null && (held.ends() || held instanceof LifecycleChange.Renamed);
  }

  /** After the held change has gone out. */
  public TableStatus announced() {
    LifecycleChange change = requireNonNull(held);
    String cause =
        change instanceof LifecycleChange.Failed failed
            ? failed.cause()
            : change instanceof LifecycleChange.Recovered ? null : failure;
    return new TableStatus(null, 0, announcements + 1, directives, cause, change.ends());
  }

  /** After a change that did not have to wait. */
  public TableStatus counted() {
    // A held change may have gone out before the restore, and must keep its id.
    return held != null
        ? this
        : new TableStatus(null, 0, announcements + 1, directives, failure, closed);
  }

  void write(StateWriter out) {
    out.optional(held, LifecycleChangeFormat::write)
        .number(decidedAtMs)
        .number(announcements)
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
