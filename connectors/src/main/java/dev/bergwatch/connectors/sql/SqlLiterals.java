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
    boolean trino = dialect.equalsIgnoreCase("trino");
    // An unknown dialect is read as Spark's, which hides what is in double quotes too.
    List<Token> tokens = Lexer.tokens(sql, trino ? Dialect.TRINO : Dialect.SPARK);
    int doubt = firstUnpaired(tokens);
    if (!trino && !dialect.equalsIgnoreCase("spark")) {
      doubt = Math.min(doubt, firstDisputed(tokens, Lexer.tokens(sql, Dialect.TRINO)));
    }
    StringBuilder shown = new StringBuilder();
    int at = 0;
    for (Token token : tokens) {
      shown.append(sql, at, token.start());
      if (token.start() >= doubt) {
        return shown.append(MASKED_STRING).toString();
      }
      shown.append(shown(token, sql));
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

  /** When a quote is left open, any before it may be the one that lacks its partner. */
  private static int firstUnpaired(List<Token> tokens) {
    if (tokens.isEmpty() || tokens.get(tokens.size() - 1).kind() != Kind.UNCLOSED) {
      return Integer.MAX_VALUE;
    }
    return tokens.stream()
        .filter(
            token -> List.of(Kind.STRING, Kind.QUOTED_NAME, Kind.UNCLOSED).contains(token.kind()))
        .mapToInt(Token::start)
        .min()
        .orElseThrow();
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
