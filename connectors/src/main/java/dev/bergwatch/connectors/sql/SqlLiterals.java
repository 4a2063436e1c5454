package dev.bergwatch.connectors.sql;

import static dev.bergwatch.model.policy.Masking.MASK;

import dev.bergwatch.connectors.sql.Token.Kind;
import java.util.List;

/** Takes the values out of SQL, and leaves its shape. */
public final class SqlLiterals {
  private static final String MASKED_STRING = "'" + MASK + "'";

  private SqlLiterals() {}

  /**
   * Masks every string and number, and removes comments. It takes any text: from the place where it
   * cannot tell what is quoted, it masks all the rest.
   */
  public static String masked(String sql, String dialect) {
    Dialect reading = Dialect.cautious(dialect);
    List<Token> tokens = Lexer.tokens(sql, reading);
    int doubt = firstUnpaired(tokens, sql);
    if (!dialect.equalsIgnoreCase(reading.name())) {
      doubt = Math.min(doubt, firstDisputed(tokens, Lexer.tokens(sql, reading.other())));
    }
    StringBuilder shown = new StringBuilder();
    int at = 0;
    for (Token token : tokens) {
      shown.append(sql, at, token.start());
      if (token.start() >= doubt) {
        return shown.append(MASKED_STRING).toString();
      }
      String next = shown(token, sql);
      // A slash and a mask must not open a comment.
      boolean afterSlash = !shown.isEmpty() && shown.charAt(shown.length() - 1) == '/';
      shown.append(afterSlash && next.equals(MASK) ? " " : "").append(next);
      at = token.end();
    }
    return shown.append(sql, at, sql.length()).toString();
  }

  private static String shown(Token token, String sql) {
    return switch (token.kind()) {
      case STRING, UNCLOSED -> MASKED_STRING;
      case NUMBER -> MASK;
      // The words on either side must not join.
      case COMMENT -> sql.startsWith("/*", token.start()) ? " " : "";
      case WORD -> Character.isDigit(token.text().charAt(0)) ? MASK : token.text();
      case QUOTED_NAME, SYMBOL -> sql.substring(token.start(), token.end());
    };
  }

  /**
   * A quote that is left open, or a string that runs into a word, shows that one lacks its partner.
   * That may be any quote in the text.
   */
  private static int firstUnpaired(List<Token> tokens, String sql) {
    if (tokens.stream().noneMatch(token -> looksUnpaired(token, sql))) {
      return Integer.MAX_VALUE;
    }
    return tokens.stream()
        .filter(
            token -> List.of(Kind.STRING, Kind.QUOTED_NAME, Kind.UNCLOSED).contains(token.kind()))
        .mapToInt(Token::start)
        .min()
        .orElseThrow();
  }

  private static boolean looksUnpaired(Token token, String sql) {
    return token.kind() == Kind.UNCLOSED
        || (token.kind() == Kind.STRING
            && token.end() < sql.length()
            && Character.isLetterOrDigit(sql.charAt(token.end())));
  }

  /** Where the two readings part, or what is a comment in other dialects begins. */
  private static int firstDisputed(List<Token> tokens, List<Token> others) {
    for (int i = 0; i < tokens.size(); i++) {
      Token token = tokens.get(i);
      boolean slashes = token.is("/") && i + 1 < tokens.size() && tokens.get(i + 1).is("/");
      if (slashes || token.is("#") || i >= others.size() || token.end() != others.get(i).end()) {
        return token.start();
      }
    }
    return Integer.MAX_VALUE;
  }
}
