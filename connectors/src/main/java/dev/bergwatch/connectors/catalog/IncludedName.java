package dev.bergwatch.connectors.catalog;

import dev.bergwatch.model.policy.Glob;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * As much of a name as an {@code include} glob spells out after its catalog.
 *
 * @param words the text between its dots, up to the first wildcard
 * @param isTable true if there is no wildcard, so that the last word is a table's
 */
record IncludedName(Glob glob, List<String> words, boolean isTable) {
  /** Only so many of a name's last dots are also tried as a part of a level. */
  private static final int MAX_AMBIGUOUS_DOTS = 4;

  static IncludedName of(String catalog, Glob glob) {
    List<String> all = List.of(glob.pattern().split("\\.", -1));
    if (!new Glob(all.get(0)).matches(catalog)) {
      return new IncludedName(glob, List.of(), false);
    }
    List<String> words =
        all.stream().skip(1).takeWhile(word -> !word.contains("*") && !word.contains("?")).toList();
    return new IncludedName(glob, words, words.size() > 1 && words.size() == all.size() - 1);
  }

  /** Whether it can match nothing but what lies under its words. */
  boolean isAnchored() {
    return !glob.pattern().split("\\.", -1)[0].contains("*");
  }

  /** The namespace that holds whatever it matches, if every dot is a separator. */
  List<String> namespace() {
    return isTable ? words.subList(0, words.size() - 1) : words;
  }

  /** The ways to read words as levels, which may hold dots. The most levels come first. */
  static List<List<String>> spellings(List<String> words) {
    int dots = Math.min(words.size() - 1, MAX_AMBIGUOUS_DOTS);
    Stream<List<String>> all = IntStream.range(0, 1 << dots).mapToObj(kept -> join(words, kept));
    return all.sorted(Comparator.comparingInt(levels -> -levels.size())).toList();
  }

  /** Each bit stands for a dot that stays in its level, the lowest for the last dot. */
  private static List<String> join(List<String> words, int keptDots) {
    List<String> levels = new ArrayList<>(words);
    for (int bit = 0; keptDots >> bit != 0; bit++) {
      if ((keptDots >> bit & 1) == 1) {
        int after = words.size() - 1 - bit;
        levels.set(after - 1, levels.get(after - 1) + "." + levels.remove(after));
      }
    }
    return levels;
  }
}
