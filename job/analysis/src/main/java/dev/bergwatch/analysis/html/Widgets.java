package dev.bergwatch.analysis.html;

import static dev.bergwatch.analysis.html.Html.tag;

import dev.bergwatch.analysis.text.ColumnWords;
import dev.bergwatch.analysis.text.Excerpt;
import dev.bergwatch.analysis.text.MaintenanceWords;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.MaintenanceRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** Small pieces that several pages share. */
public final class Widgets {
  public static final Html NO_VALUE = tag("span.quiet", "–");

  private static final int MAX_VALUE_CHARACTERS = 400;

  private Widgets() {}

  /** A name or a value from the table, cut if it is very long. */
  public static @Nullable Html code(@Nullable String text) {
    return text == null ? null : tag("code", Text.shorten(text, MAX_VALUE_CHARACTERS));
  }

  /** An old or a new value. Of a long one, the part in which it differs from the other. */
  public static Html changed(@Nullable String value, @Nullable String other) {
    if (value == null) {
      return NO_VALUE;
    }
    Excerpt excerpt = Excerpt.of(value, other, MAX_VALUE_CHARACTERS);
    Html differing = excerpt.differing().isEmpty() ? null : tag("mark", excerpt.differing());
    return tag("code", excerpt.lead(), differing, excerpt.trail());
  }

  /** A statement, whole, with a button that copies it. */
  public static Html statement(String sql) {
    return tag(
        "div.copyable",
        tag("code.statement", sql),
        tag("button.copy")
            .attribute("type", "button")
            .attribute("aria-live", "polite")
            .with("Copy"));
  }

  /** Spark's statement and, under their names, what the other engines have. */
  public static Html statements(MaintenanceRequest request) {
    List<Html> parts = new ArrayList<>();
    if (!request.engines().isEmpty()) {
      parts.add(tag("div.detail.engine", "Spark"));
    }
    parts.add(statement(request.sql()));
    request
        .engines()
        .forEach(
            (engine, other) -> {
              parts.add(tag("div.detail.engine", MaintenanceWords.heading(engine, other)));
              if (other.sql() != null) {
                parts.add(statement(String.join("; ", MaintenanceWords.steps(other))));
              }
            });
    return Html.of(parts);
  }

  public static Html time(long epochMs) {
    return tag("time").attribute("datetime", EventJson.time(epochMs)).with(Text.time(epochMs));
  }

  /** A change in words, after the colour of its kind. */
  public static Html change(String look, boolean breaking, String text) {
    return tag("div.change." + look, breaking ? badge("breaking", "!") : null, text);
  }

  /** One of the large numbers at the top of a page, for a {@code dl.figures}. */
  public static Html figure(String label, String value, String detail) {
    return tag("div.figure", tag("dt", label), tag("dd", value), tag("dd.detail", detail));
  }

  /** A figure for an amount that was meant to fall. */
  public static Html saving(String label, long before, long after, LongFunction<String> words) {
    String sign = after < before ? "−" : after > before ? "+" : "";
    return figure(
        label,
        sign + words.apply(Math.abs(before - after)),
        words.apply(before) + " → " + words.apply(after));
  }

  public static Html rules(ColumnWords column) {
    return Html.of(
        column.required() ? badge("plain", "required") : null,
        column.identifier() ? badge("schema", "identifier") : null);
  }

  public static Html reasons(MaintenanceRequest request) {
    return Html.of(
        request.reasons().stream().map(why -> Html.of(badge("attention", Text.words(why)), " ")));
  }

  public static Html badge(String tone, String text) {
    return tag("span.badge." + tone, text);
  }

  /** A label after a patch of the colour that stands for it. */
  public static Html key(String look, @Nullable Object label) {
    return tag("span.key", tag("i." + look).with(), label);
  }

  public static Html note(String text) {
    return tag("p.note", text);
  }

  /** Says that a list was cut short, if it was, and which command has the rest. */
  public static Html cut(long shown, long total, String which, String command) {
    return shown >= total
        ? Html.EMPTY
        : note(
            "The %s %s of %s are listed; bergwatch %s gives all."
                .formatted(which, Text.number(shown), Text.number(total), command));
  }

  /** For use in CSS and SVG. */
  public static String percent(long part, long whole) {
    return String.format(
        Locale.ROOT,
        "%.2f%%",
        whole <= 0 ? 0 : 100 * Math.max(0, Math.min(1, (double) part / whole)));
  }

  /** A figure with a bar that compares it with the largest in its column. */
  public static Html meter(String text, long value, long largest) {
    return Html.of(
        text,
        tag("span.meter", tag("i").attribute("style", "width:" + percent(value, largest)).with()));
  }
}
