package dev.bergwatch.connectors.source;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.lifecycle.Directive;
import dev.bergwatch.connectors.lifecycle.Notice;
import dev.bergwatch.connectors.lifecycle.NoticeFormat;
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
record Standing(
    @Nullable Notice held,
    long noticedAtMs,
    int notices,
    int directives,
    @Nullable String failure,
    boolean closed) {
  static final Standing NEW = new Standing(null, 0, 0, 0, null, false);

  Standing holding(Notice notice, long nowMs) {
    return new Standing(notice, nowMs, notices, directives, failure, closed);
  }

  Standing holding(Directive directive, long nowMs) {
    return new Standing(directive.notice(), nowMs, notices, directive.number(), failure, closed);
  }

  boolean holdsDirective() {
    return held != null && (held.ends() || held instanceof Notice.Renamed);
  }

  /** After the held notice has gone out. */
  Standing told() {
    Notice notice = requireNonNull(held);
    String cause =
        notice instanceof Notice.Failed failed
            ? failed.cause()
            : notice instanceof Notice.Recovered ? null : failure;
    return new Standing(null, 0, notices + 1, directives, cause, notice.ends());
  }

  /** After a notice that did not have to wait. */
  Standing counted() {
    // A held notice may have gone out before the restore, and must keep its id.
    return held != null ? this : new Standing(null, 0, notices + 1, directives, failure, closed);
  }

  void write(StateWriter out) {
    out.optional(held, NoticeFormat::write)
        .number(noticedAtMs)
        .number(notices)
        .number(directives)
        .optionalText(failure)
        .flag(closed);
  }

  static Standing read(StateReader in) {
    return new Standing(
        in.optional(NoticeFormat::read),
        in.number(),
        in.integer(),
        in.integer(),
        in.optionalText(),
        in.flag());
  }
}
