package dev.bergwatch.cli.report;

import static dev.bergwatch.cli.report.Html.tag;

import dev.bergwatch.analysis.text.Text;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Small pieces that several sections share. */
final class Widgets {
  private static final int MAX_VALUE_CHARACTERS = 400;

  private Widgets() {}

  /** A name or a value from the table, cut if it is very long. */
  static @Nullable Html code(@Nullable String text) {
    return text == null ? null : tag("code", Text.shorten(text, MAX_VALUE_CHARACTERS));
  }

  static Html badge(String tone, String text) {
    return tag("span.badge." + tone, text);
  }

  /** A label after a patch of the colour that stands for it. */
  static Html key(String look, @Nullable Object label) {
    return tag("span.key", tag("i." + look).with(), label);
  }

  static Html note(String text) {
    return tag("p.note", text);
  }

  /** Says that a list was cut short, if it was, and which command has the rest. */
  static Html cut(long shown, long total, String which, String command) {
    return shown >= total
        ? Html.EMPTY
        : note(
            "The %s %s of %s are listed; bergwatch %s gives all."
                .formatted(which, Text.number(shown), Text.number(total), command));
  }

  /** For use in CSS and SVG. */
  static String percent(long part, long whole) {
    return String.format(
        Locale.ROOT,
        "%.2f%%",
        whole <= 0 ? 0 : 100 * Math.max(0, Math.min(1, (double) part / whole)));
  }

  /** A figure with a bar that compares it with the largest in its column. */
  static Html meter(String text, long value, long largest) {
    return Html.of(
        text,
        tag("span.meter", tag("i").attribute("style", "width:" + percent(value, largest)).with()));
  }
}
