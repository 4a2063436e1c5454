package dev.bergwatch.analysis.alerts;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What a rule has to say about a table. Its texts come from the table, so they are bounded here.
 *
 * @param item what within the table it is about
 */
public record RuleMatch(
    @Nullable String item, String message, @Nullable String before, @Nullable String after) {
  static final int MAX_TEXT = 1000;

  /** Line breaks, terminal escapes and the marks that reverse the direction of text. */
  private static final Pattern UNPRINTABLE =
      Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}\\u202A-\\u202E\\u2066-\\u2069]+");

  public RuleMatch {
    item = item == null ? null : clip(item);
    message = oneLine(message);
    before = before == null ? null : clip(before);
    after = after == null ? null : clip(after);
  }

  public static RuleMatch of(@Nullable String item, String message) {
    return new RuleMatch(item, message, null, null);
  }

  static String oneLine(String text) {
    return UNPRINTABLE.matcher(clip(text)).replaceAll(" ");
  }

  static String clip(String text) {
    if (text.length() <= MAX_TEXT) {
      return text;
    }
    int end = MAX_TEXT - 1;
    return text.substring(0, Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end) + "…";
  }
}
