package dev.bergwatch.console.web;

import static dev.bergwatch.analysis.html.Html.tag;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.console.ingest.IngestStatus;
import dev.bergwatch.model.event.EventJson;
import gg.jte.Content;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What every page has around its own content.
 *
 * @param notices why the page may be out of date
 */
public record Frame(Params params, Instant now, List<String> notices) {
  /** Less than a second's work is no news. */
  private static final long BEHIND_FROM = 10_000;

  static Frame of(Params params, Instant now, IngestStatus ingest) {
    String behind =
        ingest.unread() < BEHIND_FROM
            ? null
            : "The console is catching up: %s are still to be read."
                .formatted(Text.count(ingest.unread(), "event"));
    return new Frame(
        params,
        now,
        Stream.of(ingest.trouble(), ingest.describing(), behind).filter(Objects::nonNull).toList());
  }

  public String age(@Nullable Instant time) {
    return Shown.age(time, now);
  }

  /** The age, with the time itself as its title. */
  public Content ago(@Nullable Instant time) {
    return Templates.html(
        time == null
            ? null
            : tag("time")
                .attribute("datetime", EventJson.time(time.toEpochMilli()))
                .attribute("title", Text.time(time.toEpochMilli()) + " UTC")
                .with(age(time)));
  }
}
