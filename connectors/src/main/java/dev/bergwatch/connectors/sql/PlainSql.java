package dev.bergwatch.connectors.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * A query in the few words that the parser is sure to read well. It holds no literal and no
 * comment, and every name is a placeholder.
 */
final class PlainSql {
  static final int MAX_NESTING = 100;

  /** Some of the parser's look-ahead takes quadratic time, and nothing can interrupt it. */
  static final int MAX_TOKENS = 50_000;

  /** The function that a lambda becomes: its parameters, then its body. */
  static final String LAMBDA = "_lambda";

  private static final Pattern SAFE_WORD = Pattern.compile("[A-Za-z]\\w*");
  private static final Pattern INNER_LEVEL = Pattern.compile("\\(\\d+\\)");
  // These read as a table with an alias, or as a function.
  private static final Pattern HIDING =
      Pattern.compile("(?i) (?:(?:from|join) (?:stream|only) [a-z_(]|identifier \\()");

  private final List<Token> tokens;
  private final Dialect dialect;
  private final Names names;
  private final Budget budget;
  private final String text;
  private int at;
  private int kept;
  private int selects;
  private boolean mayHideInput;

  /** Throws an unchecked exception if brackets or quotes do not pair. */
  PlainSql(List<Token> tokens, Dialect dialect, Names names, Budget budget) {
    boolean semicolon = !tokens.isEmpty() && tokens.get(tokens.size() - 1).is(";");
    this.tokens = tokens.subList(0, tokens.size() - (semicolon ? 1 : 0));
    this.dialect = dialect;
    this.names = names;
    this.budget = budget;
    this.text = level("", 0);
    if (at < this.tokens.size()) {
      throw new IllegalArgumentException("A bracket closes that never opened");
    }
  }

  String text() {
    return text;
  }

  /** How many there are, counting those in the parts that were left out. */
  int selects() {
    return selects;
  }

  boolean mayHideInput() {
    return mayHideInput;
  }

  private String level(String before, int depth) {
    if (depth > MAX_NESTING) {
      throw new IllegalArgumentException("Brackets nest too deeply");
    }
    StringBuilder level = new StringBuilder(" ");
    List<String> inner = new ArrayList<>();
    String previous = "";
    while (at < tokens.size() && !tokens.get(at).is(")") && !tokens.get(at).is("]")) {
      if (before.equals("in") && level.length() == 1) {
        skipListedLiterals();
      }
      if (++kept > MAX_TOKENS) {
        throw new IllegalArgumentException("Too many tokens");
      }
      Token token = tokens.get(at++);
      if (token.is("(") || token.is("[")) {
        boolean round = token.is("(");
        level.append(token.text()).append(inner.size()).append(round ? ") " : "] ");
        inner.add(level(previous, depth + 1));
        if (at == tokens.size() || !tokens.get(at++).is(round ? ")" : "]")) {
          throw new IllegalArgumentException("A bracket never closes");
        }
      } else {
        level.append(spelled(token, previous)).append(' ');
      }
      previous =
          token.kind() == Token.Kind.QUOTED_NAME ? "" : token.text().toLowerCase(Locale.ROOT);
    }
    mayHideInput |= HIDING.matcher(level).find();
    return assembled(Rewrites.apply(level.toString(), before, dialect, budget), inner);
  }

  /** Generated SQL lists values by the ten thousand. One stands for all. */
  private void skipListedLiterals() {
    while (at + 3 < tokens.size()
        && tokens.get(at).isLiteral()
        && tokens.get(at + 1).is(",")
        && tokens.get(at + 2).isLiteral()) {
      at += 2;
    }
  }

  private String spelled(Token token, String previous) {
    boolean dotted = previous.equals(".") || (at < tokens.size() && tokens.get(at).is("."));
    return switch (token.kind()) {
      case STRING -> "''";
      case NUMBER -> "0";
      case SYMBOL -> token.text();
      case QUOTED_NAME -> names.placeholder(token.text());
      case WORD ->
          dotted || !SAFE_WORD.matcher(token.text()).matches()
              ? names.placeholder(token.text())
              : token.text();
      case COMMENT, UNCLOSED -> throw new IllegalArgumentException("A quote never closes");
    };
  }

  private String assembled(String level, List<String> inner) {
    List<String> words = List.of(level.strip().split(" "));
    Keywords keywords = new Keywords(words);
    StringBuilder assembled = new StringBuilder();
    for (int i = 0; i < words.size(); i++) {
      String word = words.get(i);
      if (INNER_LEVEL.matcher(word).matches()) {
        String inside = inner.get(Integer.parseInt(word.substring(1, word.length() - 1)));
        // An empty grouping set does not parse, but an empty window must stay so.
        boolean window =
            i > 0 && List.of("over", "as").contains(words.get(i - 1).toLowerCase(Locale.ROOT));
        word = "(" + (inside.isBlank() && !window ? "0" : inside) + ")";
      } else if (SAFE_WORD.matcher(word).matches() && !keywords.isKeyword(i)) {
        word = names.placeholder(word);
      } else if (word.equalsIgnoreCase("select")) {
        selects++;
      }
      assembled.append(word).append(' ');
    }
    return assembled.toString();
  }
}
