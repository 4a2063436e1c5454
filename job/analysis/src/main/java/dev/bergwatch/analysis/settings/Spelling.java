package dev.bergwatch.analysis.settings;

import com.google.common.base.CharMatcher;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;

/** Finds the name that was probably meant. */
public final class Spelling {
  private static final int LONGEST_COMPARED = 200;
  private static final CharMatcher SEPARATORS = CharMatcher.anyOf("-_. ");

  private Spelling() {}

  /** The closest of the names, unless all are too far off to be a slip. */
  public static Optional<String> nearest(String typed, Collection<String> names) {
    if (typed.length() > LONGEST_COMPARED) {
      return Optional.empty();
    }
    String folded = fold(typed);
    return names.stream()
        .filter(name -> isNear(folded, fold(name)))
        .min(Comparator.comparingInt(name -> distance(folded, fold(name))));
  }

  /** "Did you mean x?" where a name is near, else the choices. */
  public static String advice(String typed, Collection<String> names) {
    return didYouMean(typed, names, "Use one of: " + String.join(", ", names) + ".");
  }

  /** "Did you mean x?" where a name is near, else the other advice. */
  public static String didYouMean(String typed, Collection<String> names, String otherwise) {
    return nearest(typed, names).map(name -> "Did you mean " + name + "?").orElse(otherwise);
  }

  /** Drops what people vary freely: case and separators. */
  static String fold(String name) {
    return SEPARATORS.removeFrom(name.toLowerCase(Locale.ROOT));
  }

  private static boolean isNear(String typed, String name) {
    int slips = Math.max(1, Math.min(typed.length(), name.length()) / 3);
    return (Math.abs(typed.length() - name.length()) <= slips && distance(typed, name) <= slips)
        || (typed.length() >= 4 && name.contains(typed));
  }

  /** Edits from one to the other, where swapping two neighbours is one edit. */
  private static int distance(String a, String b) {
    int[][] cost = new int[a.length() + 1][b.length() + 1];
    for (int i = 0; i <= a.length(); i++) {
      for (int j = 0; j <= b.length(); j++) {
        if (i == 0 || j == 0) {
          cost[i][j] = i + j;
          continue;
        }
        int replace = cost[i - 1][j - 1] + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        cost[i][j] = Math.min(replace, Math.min(cost[i - 1][j], cost[i][j - 1]) + 1);
        if (i > 1
            && j > 1
            && a.charAt(i - 1) == b.charAt(j - 2)
            && a.charAt(i - 2) == b.charAt(j - 1)) {
          cost[i][j] = Math.min(cost[i][j], cost[i - 2][j - 2] + 1);
        }
      }
    }
    return cost[a.length()][b.length()];
  }
}
