package dev.bergwatch.connectors.detect;

import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.TableFilter;
import java.util.List;

/**
 * What an {@code include} glob spells out of a name's first level.
 *
 * @param start empty if the level could be any
 * @param whole whether that is all of the level
 */
record TopLevel(String start, boolean whole) {
  /** Every wanted table of the catalog lies under one of these. */
  static List<TopLevel> of(String catalog, TableFilter wanted) {
    String prefix = catalog + ".";
    return wanted.include().stream()
        .filter(glob -> glob.mayMatchUnder(prefix))
        .map(glob -> of(prefix, glob))
        .distinct()
        .toList();
  }

  private static TopLevel of(String prefix, Glob glob) {
    String literal = glob.pattern().split("[*?]", -1)[0];
    String rest = literal.startsWith(prefix) ? literal.substring(prefix.length()) : "";
    int dot = rest.indexOf('.');
    return dot < 0 ? new TopLevel(rest, false) : new TopLevel(rest.substring(0, dot), true);
  }
}
