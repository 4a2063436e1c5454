package dev.bergwatch.connectors.sql;

/**
 * A piece of SQL text.
 *
 * @param text a name without its quotes; empty for a literal or a comment, so that none can travel
 * @param end exclusive
 */
record Token(Kind kind, String text, int start, int end) {

  enum Kind {
    WORD,
    QUOTED_NAME,
    STRING,
    NUMBER,
    SYMBOL,
    COMMENT,
    /** A quote or a comment that never closes. It reaches to the end of the text. */
    UNCLOSED
  }

  boolean isName() {
    return kind == Kind.WORD || kind == Kind.QUOTED_NAME;
  }

  boolean isLiteral() {
    return kind == Kind.STRING || kind == Kind.NUMBER;
  }

  boolean is(String wordOrSymbol) {
    return kind != Kind.QUOTED_NAME && text.equalsIgnoreCase(wordOrSymbol);
  }
}
