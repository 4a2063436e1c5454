package dev.bergwatch.connectors.sql;

import dev.bergwatch.connectors.sql.Token.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits any text into tokens. Only this class decides what is a literal and what is a name. */
final class Lexer {
  private static final String LETTER = "[\\p{L}\\p{M}\\p{N}_$]";
  private static final Pattern WORD = Pattern.compile(LETTER + "++");
  private static final Pattern NUMBER =
      Pattern.compile(
          "(?i)(?:0x[0-9a-f_]++|0[ob][0-7_]++|(?:\\d[\\d_]*+(?:\\.[\\d_]*+)?|\\.\\d[\\d_]*+)"
              + "(?:e[+-]?\\d++)?(?:bd|[lsydf])?)(?!%s)".formatted(LETTER));
  private static final Pattern STRING_START = Pattern.compile("(?i)(?:[rxnbe]|u&)?['\"]");
  private static final Pattern DOLLAR_QUOTE = Pattern.compile("\\$\\w{0,64}+\\$");
  private static final Pattern SYMBOL =
      Pattern.compile("(?s)<=>|>>>|<<|>>|<=|>=|<>|!=|==|->|=>|::|\\|\\||.");

  private final String sql;
  private final boolean spark;
  private final Matcher matcher;

  private Lexer(String sql, Dialect dialect) {
    this.sql = sql;
    this.spark = dialect == Dialect.SPARK;
    this.matcher = WORD.matcher(sql);
  }

  /** Everything but white space. */
  static List<Token> tokens(String sql, Dialect dialect) {
    Lexer lexer = new Lexer(sql, dialect);
    List<Token> tokens = new ArrayList<>();
    int at = 0;
    while (at < sql.length()) {
      char first = sql.charAt(at);
      if (Character.isWhitespace(first) || Character.isSpaceChar(first)) {
        at++;
      } else {
        Token token = lexer.tokenAt(at);
        tokens.add(token);
        at = token.end();
      }
    }
    return tokens;
  }

  /** Without the comments. */
  static List<Token> code(String sql, Dialect dialect) {
    return tokens(sql, dialect).stream().filter(token -> token.kind() != Kind.COMMENT).toList();
  }

  private Token tokenAt(int start) {
    char first = sql.charAt(start);
    if (sql.startsWith("--", start)) {
      return lineComment(start);
    } else if (sql.startsWith("/*", start)) {
      return blockComment(start);
    } else if (first == '`' || (first == '"' && !spark)) {
      return quotedName(start);
    } else if (matches(STRING_START, start) && (spark || sql.charAt(matcher.end() - 1) == '\'')) {
      boolean raw = first == 'r' || first == 'R';
      return hidden(Kind.STRING, start, afterQuote(matcher.end() - 1, spark && !raw));
    } else if (matches(DOLLAR_QUOTE, start)) {
      String tag = matcher.group();
      int close = sql.indexOf(tag, matcher.end());
      return hidden(Kind.STRING, start, close < 0 ? -1 : close + tag.length());
    } else if (matches(NUMBER, start)) {
      return hidden(Kind.NUMBER, start, matcher.end());
    } else if (matches(WORD, start)) {
      // Only in Spark can a name begin with a digit.
      return Character.isDigit(first) && !spark
          ? hidden(Kind.NUMBER, start, matcher.end())
          : new Token(Kind.WORD, matcher.group(), start, matcher.end());
    }
    int end = matches(SYMBOL, start) ? matcher.end() : start + 1;
    return new Token(Kind.SYMBOL, sql.substring(start, end), start, end);
  }

  private Token lineComment(int start) {
    int at = start;
    while (at < sql.length() && sql.charAt(at) != '\n' && sql.charAt(at) != '\r') {
      at += spark && sql.startsWith("\\\n", at) ? 2 : 1;
    }
    return hidden(Kind.COMMENT, start, at);
  }

  private Token blockComment(int start) {
    int depth = 1;
    int at = start + 2;
    while (depth > 0 && at < sql.length()) {
      if (sql.startsWith("*/", at)) {
        depth--;
        at += 2;
      } else if (spark && sql.startsWith("/*", at) && !sql.startsWith("/*+", at)) {
        depth++;
        at += 2;
      } else {
        at++;
      }
    }
    return hidden(Kind.COMMENT, start, depth > 0 ? -1 : at);
  }

  private Token quotedName(int start) {
    int end = afterQuote(start, false);
    if (end < 0) {
      return hidden(Kind.UNCLOSED, start, end);
    }
    String quote = sql.substring(start, start + 1);
    String name = sql.substring(start + 1, end - 1).replace(quote + quote, quote);
    return new Token(Kind.QUOTED_NAME, name, start, end);
  }

  /** Negative if the quote never closes. */
  private int afterQuote(int open, boolean backslashEscapes) {
    char quote = sql.charAt(open);
    for (int at = open + 1; at < sql.length(); at++) {
      char next = sql.charAt(at);
      boolean doubled = next == quote && at + 1 < sql.length() && sql.charAt(at + 1) == quote;
      if (doubled || (next == '\\' && backslashEscapes)) {
        at++;
      } else if (next == quote) {
        return at + 1;
      }
    }
    return -1;
  }

  private Token hidden(Kind kind, int start, int end) {
    return end < 0
        ? new Token(Kind.UNCLOSED, "", start, sql.length())
        : new Token(kind, "", start, end);
  }

  private boolean matches(Pattern pattern, int start) {
    return matcher.usePattern(pattern).region(start, sql.length()).lookingAt();
  }
}
