package dev.bergwatch.analysis.alerts;

import dev.bergwatch.analysis.feed.Findings;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.policy.TableFilter;
import java.util.function.Consumer;

/** Makes alerts of what one rule finds at one moment. */
record RuleFindings(Rule rule, StandingRules standing, Consumer<Event> folded) implements Findings {
  @Override
  public void happened(Finding finding) {
    folded.accept(standing.cause().raise(rule, matchOf(finding)));
  }

  @Override
  public void holds(String condition, Finding finding) {
    standing.raise(StandingRules.keyOf(rule, condition), rule, matchOf(finding));
  }

  @Override
  public void ended(String condition, String message) {
    standing.resolve(StandingRules.keyOf(rule, condition), message, null);
  }

  /** It never pages. A rule for the whole lake is bound to meet tables that it does not fit. */
  @Override
  public void cannotJudge(String item, String message) {
    boolean forAll = rule.tables().include().equals(TableFilter.ALL.include());
    say(
        forAll ? rule.harmless() : rule.atMostWarning(standing.cause().scope().key()),
        item,
        message);
  }

  @Override
  public void inform(String item, String message) {
    say(rule.harmless(), item, message);
  }

  private void say(Rule graded, String item, String message) {
    standing.out().accept(standing.cause().remark(graded, RuleMatch.of(item, message)));
  }

  private static RuleMatch matchOf(Finding finding) {
    return new RuleMatch(finding.item(), finding.message(), finding.expected(), finding.actual());
  }
}
