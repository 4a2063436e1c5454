package dev.bergwatch.connectors.sql;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The last resort for SQL that does not parse: the names that stand where tables do. */
final class NameScan {
  private static final List<String> AFTER_TABLES =
      List.of("select", "where", "by", "having", "window");

  private NameScan() {}

  /** Each name in its parts. Some will be no tables. */
  static Set<List<String>> names(List<Token> tokens) {
    Set<List<String>> names = new LinkedHashSet<>();
    BitSet inFromAtDepth = new BitSet();
    int depth = 0;
    boolean expected = false;
    for (int at = 0; at < tokens.size(); at++) {
      Token token = tokens.get(at);
      if (token.is("(")) {
        inFromAtDepth.set(++depth, expected);
        continue;
      } else if (token.is(")")) {
        depth = Math.max(0, depth - 1);
      } else if (token.is("from")) {
        inFromAtDepth.set(depth);
      } else if (AFTER_TABLES.stream().anyMatch(token::is)) {
        inFromAtDepth.clear(depth);
      } else if (expected && token.isName()) {
        names.add(nameAt(tokens, at));
      }
      expected =
          token.is("from")
              || token.is("join")
              || token.is("table")
              || (token.is(",") && inFromAtDepth.get(depth));
    }
    return names;
  }

  private static List<String> nameAt(List<Token> tokens, int start) {
    List<String> parts = new ArrayList<>(List.of(tokens.get(start).text()));
    for (int at = start + 2;
        at < tokens.size() && tokens.get(at - 1).is(".") && tokens.get(at).isName();
        at += 2) {
      parts.add(tokens.get(at).text());
    }
    return parts;
  }
}
