package dev.bergwatch.connectors.source.split;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.lifecycle.Directive;
import dev.bergwatch.connectors.lifecycle.LifecycleChange;
import dev.bergwatch.connectors.lifecycle.LifecycleChangeFormat;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import java.util.Objects;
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
 * @param mirrored whether the settings asked for a mirror; null in state of format 1
 * @param inventoried the number of the last command that made it owe an inventory
 * @param described the number of the last command that it has been described for
 */
public record TableStatus(
    @Nullable LifecycleChange held,
    long decidedAtMs,
    int announcements,
    int directives,
    @Nullable String failure,
    boolean closed,
    @Nullable Boolean mirrored,
    long inventoried,
    long described) {
  public static final TableStatus NEW = new TableStatus(null, 0, 0, 0, null, false, false, 0, 0);

  public TableStatus holding(LifecycleChange change, long nowMs) {
    return new TableStatus(
        change,
        nowMs,
        announcements,
        directives,
        failure,
        closed,
        mirrored,
        inventoried,
        described);
  }

  public TableStatus holding(Directive directive, long nowMs) {
    return new TableStatus(
        directive.change(),
        nowMs,
        announcements,
        directive.number(),
        failure,
        closed,
        mirrored,
        inventoried,
        described);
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
    return new TableStatus(
        null,
        0,
        announcements + 1,
        directives,
        cause,
        change.ends(),
        mirrored,
        inventoried,
        described);
  }

  /** After a change that did not have to wait. */
  public TableStatus counted() {
    // A held change may have gone out before the restore, and must keep its id.
    return held != null
        ? this
        : new TableStatus(
            null,
            0,
            announcements + 1,
            directives,
            failure,
            closed,
            mirrored,
            inventoried,
            described);
  }

  public TableStatus withMirror(boolean wanted) {
    return Objects.equals(mirrored, wanted)
        ? this
        : new TableStatus(
            held,
            decidedAtMs,
            announcements,
            directives,
            failure,
            closed,
            wanted,
            inventoried,
            described);
  }

  public TableStatus inventoriedFor(long command) {
    return new TableStatus(
        held,
        decidedAtMs,
        announcements,
        directives,
        failure,
        closed,
        mirrored,
        command,
        described);
  }

  public TableStatus describedFor(long command) {
    return new TableStatus(
        held,
        decidedAtMs,
        announcements,
        directives,
        failure,
        closed,
        mirrored,
        inventoried,
        command);
  }

  void write(StateWriter out) {
    out.optional(held, LifecycleChangeFormat::write)
        .number(decidedAtMs)
        .number(announcements)
        .number(directives)
        .optionalText(failure)
        .flag(closed)
        .optional(mirrored, StateWriter::flag)
        .number(inventoried)
        .number(described);
  }

  static TableStatus read(StateReader in, int format) {
    return new TableStatus(
        in.optional(LifecycleChangeFormat::read),
        in.number(),
        in.integer(),
        in.integer(),
        in.optionalText(),
        in.flag(),
        format == 1 ? null : in.optional(StateReader::flag),
        format < 3 ? 0 : in.number(),
        format < 3 ? 0 : in.number());
  }
}
