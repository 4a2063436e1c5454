package dev.bergwatch.analysis.feed;

import org.jspecify.annotations.Nullable;

/** Takes what one rule finds in one table's data, and makes alerts of it. */
public interface Findings {
  /**
   * What was seen, beside what was expected.
   *
   * @param item what within the table it is about
   */
  record Finding(String item, String message, @Nullable String expected, @Nullable String actual) {}

  /** Something that is over as soon as it has happened. */
  void happened(Finding finding);

  /** A condition that lasts until it has {@link #ended}. Saying it again changes nothing. */
  void holds(String condition, Finding finding);

  /** Changes nothing unless the condition was said to hold. */
  void ended(String condition, String message);

  /** The rule cannot do its work until someone acts. */
  void cannotJudge(String item, String message);

  /** Nobody needs to act. */
  void inform(String item, String message);
}
