package dev.bergwatch.connectors.sql;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** The questions that one analysis puts to the catalogs. None is asked twice. */
final class Lookups {
  static final int MAX_LOOKUPS = 200;

  /** Carries a catalog's failure past the code that forgives every failure of the SQL. */
  static final class Failure extends RuntimeException {
    private static final long serialVersionUID = 1L;

    final RuntimeException original;

    private Failure(RuntimeException original) {
      super(original);
      this.original = original;
    }
  }

  private final Predicate<String> exists;
  private final Map<String, Boolean> answers = new HashMap<>();
  private boolean exhausted;

  Lookups(Predicate<String> exists) {
    this.exists = exists;
  }

  boolean confirms(String fullName) {
    if (answers.size() >= MAX_LOOKUPS && !answers.containsKey(fullName)) {
      exhausted = true;
      return false;
    }
    try {
      return answers.computeIfAbsent(fullName, exists::test);
    } catch (RuntimeException e) {
      throw new Failure(e);
    }
  }

  /** Whether a question went unasked. */
  boolean exhausted() {
    return exhausted;
  }
}
