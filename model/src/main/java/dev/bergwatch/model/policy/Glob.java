package dev.bergwatch.model.policy;

import java.io.Serializable;
import java.util.Collection;
import java.util.List;

/** A pattern over a dotted name. {@code *} is any run of characters, dots too; {@code ?} is one. */
public record Glob(String pattern) implements Serializable {

  public static List<Glob> all(Collection<String> patterns) {
    return patterns.stream().map(Glob::new).toList();
  }

  public static boolean anyMatches(List<Glob> globs, String name) {
    return globs.stream().anyMatch(glob -> glob.matches(name));
  }

  /** Backtracks to the last star only, so the time is at most the product of the two lengths. */
  public boolean matches(String name) {
    int p = 0;
    int n = 0;
    int star = -1;
    int resume = 0;
    while (n < name.length()) {
      if (p < pattern.length() && pattern.charAt(p) == '*') {
        star = p++;
        resume = n;
      } else if (p < pattern.length() && accepts(p, name.charAt(n))) {
        p++;
        n++;
      } else if (star >= 0) {
        p = star + 1;
        n = ++resume;
      } else {
        return false;
      }
    }
    return pattern.chars().skip(p).allMatch(c -> c == '*');
  }

  /**
   * Whether some name that starts with the prefix matches: if not, a namespace need not be listed.
   */
  public boolean mayMatchUnder(String prefix) {
    for (int i = 0; i < prefix.length(); i++) {
      if (i < pattern.length() && pattern.charAt(i) == '*') {
        return true;
      }
      if (i >= pattern.length() || !accepts(i, prefix.charAt(i))) {
        return false;
      }
    }
    return true;
  }

  /** True only if it matches whatever the other does. */
  public boolean covers(Glob other) {
    return !pattern.contains("?") && matches(other.pattern);
  }

  private boolean accepts(int position, char c) {
    return pattern.charAt(position) == '?' || pattern.charAt(position) == c;
  }

  @Override
  public String toString() {
    return pattern;
  }
}
