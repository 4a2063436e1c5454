package dev.bergwatch.connectors.scan.filter;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A piece of a filter.
 *
 * @param text without its quotes
 * @param position of its first character, from 1
 */
record Token(Kind kind, String text, int position) {
  private static final Pattern UNQUOTED =
      Pattern.compile(
          "(?<NUMBER>[-+]?(\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?)"
              + "|(?<WORD>[\\p{L}_][\\p{L}\\p{N}_]*)"
              + "|(?<SYMBOL><=|>=|<>|!=|==|[<>=(),.])");

  enum Kind {
    NUMBER,
    WORD,
    SYMBOL,
    STRING,
    QUOTED_NAME,
    END
  }

  /** The last token is always of kind {@code END}. */
  static List<Token> split(String filter) {
    List<Token> tokens = new ArrayList<>();
    Matcher unquoted = UNQUOTED.matcher(filter);
    int at = 0;
    while (at < filter.length()) {
      char first = filter.charAt(at);
      if (Character.isWhitespace(first)) {
        at++;
      } else if (first == '\'' || first == '"' || first == '`') {
        at = addQuoted(filter, at, tokens);
      } else if (unquoted.region(at, filter.length()).lookingAt()) {
        Kind kind =
            unquoted.group("NUMBER") != null
                ? Kind.NUMBER
                : unquoted.group("WORD") != null ? Kind.WORD : Kind.SYMBOL;
        tokens.add(new Token(kind, unquoted.group(), at + 1));
        at = unquoted.end();
      } else {
        throw new BadFilterException(
            "unexpected '%c' at position %d".formatted(first, at + 1),
            "Put text in single quotes, and an unusual column name in double quotes.");
      }
    }
    tokens.add(new Token(Kind.END, "", filter.length() + 1));
    return tokens;
  }

  /** As in SQL, a doubled quote stands for one. Returns the place after the closing quote. */
  private static int addQuoted(String filter, int start, List<Token> tokens) {
    String quote = filter.substring(start, start + 1);
    int end = filter.indexOf(quote, start + 1);
    while (end >= 0 && filter.startsWith(quote, end + 1)) {
      end = filter.indexOf(quote, end + 2);
    }
    if (end < 0) {
      throw new BadFilterException(
          "the quote at position %d is never closed".formatted(start + 1), "Close it.");
    }
    String text = filter.substring(start + 1, end).replace(quote + quote, quote);
    tokens.add(new Token(quote.equals("'") ? Kind.STRING : Kind.QUOTED_NAME, text, start + 1));
    return end + 1;
  }

  /** Whether this is the keyword or symbol, in any case. */
  boolean is(String expected) {
    return (kind == Kind.WORD || kind == Kind.SYMBOL) && text.equalsIgnoreCase(expected);
  }

  String describe() {
    return kind == Kind.END ? "the end" : "'%s' at position %d".formatted(text, position);
  }
}
