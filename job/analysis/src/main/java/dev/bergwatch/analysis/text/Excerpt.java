package dev.bergwatch.analysis.text;

import com.google.common.base.Strings;
import org.jspecify.annotations.Nullable;

/**
 * The part of a long value in which it differs from another, with a little of what they share. An
 * ellipsis stands for what is left out.
 */
public record Excerpt(String lead, String differing, String trail) {
  private static final int CONTEXT = 20;

  /**
   * At most about so many characters. If both values are that short, all of this one is the lead.
   */
  public static Excerpt of(String value, @Nullable String other, int characters) {
    if (other == null || Math.max(value.length(), other.length()) <= characters) {
      return new Excerpt(Text.shorten(value, characters), "", "");
    }
    int start = Strings.commonPrefix(value, other).length();
    String shared = Strings.commonSuffix(value.substring(start), other.substring(start));
    String lead = value.substring(0, start);
    int leftOut = lead.codePointCount(0, start) - CONTEXT;
    return new Excerpt(
        leftOut > 0 ? "…" + lead.substring(lead.offsetByCodePoints(0, leftOut)) : lead,
        Text.shorten(
            value.substring(start, value.length() - shared.length()), characters - 2 * CONTEXT),
        Text.shorten(shared, CONTEXT));
  }

  @Override
  public String toString() {
    return lead + differing + trail;
  }
}
