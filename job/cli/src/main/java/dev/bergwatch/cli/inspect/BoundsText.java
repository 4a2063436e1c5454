package dev.bergwatch.cli.inspect;

import dev.bergwatch.analysis.text.Text;
import org.jspecify.annotations.Nullable;

/** A pair of bounds as text. */
final class BoundsText {
  private static final int MAX_CHARACTERS = 40;

  private BoundsText() {}

  /** {@code 1..9}; one value where the two are equal; nothing where there is no bound. */
  static String text(
      @Nullable String lower,
      @Nullable String lowerHex,
      @Nullable String upper,
      @Nullable String upperHex) {
    String from = bound(lower, lowerHex);
    String to = bound(upper, upperHex);
    return from.equals(to)
        ? Text.shorten(from, MAX_CHARACTERS)
        : Text.shorten(from, MAX_CHARACTERS) + ".." + Text.shorten(to, MAX_CHARACTERS);
  }

  private static String bound(@Nullable String text, @Nullable String hex) {
    if (text != null) {
      return text.isEmpty() ? "''" : text;
    }
    return hex == null ? "" : "0x" + hex;
  }
}
