package dev.bergwatch.connectors.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The names of one query. The parser sees a placeholder for each, so that neither its many keywords
 * nor its handling of quotes and dots can change one.
 */
final class Names {
  private final List<String> typed = new ArrayList<>();
  private final Set<String> noLiterals;

  /** Takes the query's tokens in the reading that is trusted about literals. */
  Names(List<Token> trusted) {
    noLiterals =
        trusted.stream().filter(Token::isName).map(Token::text).collect(Collectors.toSet());
  }

  String placeholder(String name) {
    typed.add(name);
    return "_" + (typed.size() - 1);
  }

  /** A keyword, which the parser may take for a function's name, stands for itself. */
  String typed(String placeholder) {
    return placeholder.startsWith("_")
        ? typed.get(Integer.parseInt(placeholder.substring(1)))
        : placeholder;
  }

  String lowerCase(String placeholder) {
    return typed(placeholder).toLowerCase(Locale.ROOT);
  }

  /** Whether this is a name only because the SQL was read in another dialect. */
  boolean mayBeLiteral(String placeholder) {
    return !noLiterals.contains(typed(placeholder));
  }
}
