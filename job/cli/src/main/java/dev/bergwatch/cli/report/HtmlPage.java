package dev.bergwatch.cli.report;

import static dev.bergwatch.analysis.html.Html.tag;

import com.google.common.hash.Hashing;
import dev.bergwatch.analysis.html.Assets;
import dev.bergwatch.analysis.html.Html;
import dev.bergwatch.analysis.html.Widgets;
import dev.bergwatch.analysis.text.Text;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The frame of a report: one file, whose own policy forbids it to load or run anything else. */
final class HtmlPage {
  private static final String PREAMBLE =
      """
      <meta charset="utf-8">\
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; \
      form-action 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-%s'">\
      <meta name="viewport" content="width=device-width, initial-scale=1">\
      <link rel="icon" href="data:,">""";

  private final String kind;
  private final String title;
  private final String subtitle;
  private final List<Html> figures = new ArrayList<>();
  private final List<Html> links = new ArrayList<>();
  private final List<Html> body = new ArrayList<>();

  HtmlPage(String kind, String title, String subtitle) {
    this.kind = kind;
    this.title = title;
    this.subtitle = subtitle;
  }

  /** One of the large numbers at the top. */
  HtmlPage figure(String label, String value, String detail) {
    figures.add(Widgets.figure(label, value, detail));
    return this;
  }

  HtmlPage warning(String text) {
    body.add(warningOf(text));
    return this;
  }

  static Html warningOf(String text) {
    return tag("p.warning").attribute("role", "note").with(text);
  }

  HtmlPage section(String heading, @Nullable Object... content) {
    String id = heading.toLowerCase(Locale.ROOT).replace(' ', '-');
    links.add(tag("a").attribute("href", "#" + id).with(heading));
    body.add(tag("section").attribute("id", id).with(tag("h2", heading), Html.of(content)));
    return this;
  }

  String render(Instant now) {
    String script = Assets.script() + Assets.read(HtmlPage.class, "report.js");
    byte[] hash = Hashing.sha256().hashString(script, StandardCharsets.UTF_8).asBytes();
    Html head =
        tag(
            "head",
            Html.trusted(PREAMBLE.formatted(Base64.getEncoder().encodeToString(hash))),
            tag("title", title + " · bergwatch"),
            tag("style", Html.trusted(Assets.style())));
    Html page =
        tag(
            "body",
            tag(
                "header",
                tag("p.kind", kind),
                tag("h1", title),
                tag("p.subtitle", subtitle),
                tag("button.theme").attribute("type", "button").with("Light / dark")),
            tag("dl.figures", figures),
            tag("nav", links),
            tag("main", body),
            tag(
                "footer",
                "Made by bergwatch at " + Text.time(now.toEpochMilli()) + ". All times are UTC."),
            tag("script", Html.trusted(script)));
    return "<!DOCTYPE html>\n" + tag("html").attribute("lang", "en").with(head, page) + "\n";
  }
}
