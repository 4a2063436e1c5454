package dev.bergwatch.connectors.sql;

import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Tells keywords from names. Few words are reserved: a column may be called "left" or "desc". */
final class Keywords {
  private static final Set<String> RESERVED =
      Set.of(
          ("select from where having join on using as and or not in is null true false case when"
                  + " then else between like distinct all union intersect except with by lateral for")
              .split(" "));
  private static final Set<String> JOIN_WORDS =
      Set.of("natural", "left", "right", "full", "inner", "cross", "outer", "semi");
  private static final Set<String> VALUES = Set.of("null", "true", "false", "all");

  private final List<String> words;
  private int openCases;

  /** Takes the tokens of one level, as {@link Rewrites} leaves them. */
  Keywords(List<String> tokens) {
    words = tokens.stream().map(token -> token.toLowerCase(Locale.ROOT)).toList();
  }

  /** To be asked of each word in turn. */
  boolean isKeyword(int at) {
    String word = word(at);
    String previous = word(at - 1);
    String next = word(at + 1);
    if (previous.equals("as")) {
      return false;
    } else if (word.equals("case")) {
      openCases++;
    } else if (word.equals("end") && openCases > 0 && endsOperand(previous)) {
      openCases--;
      return true;
    }
    boolean call = next.startsWith("(");
    return switch (word) {
      case "group", "order", "partition" -> next.equals("by");
      case "asc", "desc", "qualify" -> endsOperand(previous);
      case "over" -> previous.endsWith(")") && (call || endsOperand(next));
      case "filter" -> previous.endsWith(")") && call;
      case "exists" -> call;
      case "pivot", "unpivot" -> call || word(at + 2).equals("nulls");
      case "include", "exclude" -> previous.equals("unpivot");
      case "nulls" -> word(at - 2).equals("unpivot");
      case "window" -> word(at + 2).equals("as") && word(at + 3).startsWith("(");
      case "recursive" -> previous.equals("with");
      case "values" -> call || next.equals("0") || (at == 0 && beginsWithRow());
      default -> RESERVED.contains(word) || leadsToJoin(at);
    };
  }

  /** A level that begins with VALUES may also be an argument of that name. */
  private boolean beginsWithRow() {
    return VALUES.contains(word(1))
        || (word(1).equals("-") && word(2).equals("0"))
        || (endsOperand(word(1)) && word(2).startsWith("("));
  }

  private boolean leadsToJoin(int at) {
    int end = at;
    while (end < at + 4 && JOIN_WORDS.contains(word(end))) {
      end++;
    }
    return word(end).equals("join");
  }

  private static boolean endsOperand(String word) {
    return word.matches("[\\w()].*") && (!RESERVED.contains(word) || VALUES.contains(word));
  }

  private String word(int at) {
    return at >= 0 && at < words.size() ? words.get(at) : "";
  }
}
