package dev.bergwatch.analysis.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.analysis.alerts.FeedGuard.Call;
import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.NoData;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FeedGuardTest {
  private static final Event EVENT =
      new EventScope("id", "lake", "sales.orders", null, null, 1, "")
          .event(EventType.TABLE_CHANGED, new NoData());

  private final AtomicInteger failures = new AtomicInteger();
  private final List<Event> alerts = new ArrayList<>();

  @Test
  void theAlertNamesTheFeedAndTheEventUnderAStableIdAndHoldsNoSecret() {
    fail(guard(""), Call.of(EVENT, 1));
    fail(guard(""), Call.of(EVENT, 2));

    Alert alert = data().get(0);
    assertThat(alerts)
        .extracting(Event::key, Event::id)
        .containsExactly(
            tuple("lake.sales.orders", alerts.get(1).id()),
            tuple("lake.sales.orders", alerts.get(0).id()));
    assertThat(alert)
        .extracting(Alert::rule, Alert::item, Alert::causeId, Alert::causeType)
        .containsExactly("feed-failed", "lineage", EVENT.id(), "bergwatch.table.changed");
    assertThat(alert.message())
        .startsWith("The lineage feed skipped table.changed event " + EVENT.id() + ": no way to")
        .doesNotContain("canary");
  }

  @Test
  void aFeedThatAlwaysFailsIsCountedButDoesNotFlood() {
    FeedGuard guard = guard("");
    for (int call = 0; call < 1000; call++) {
      fail(guard, Call.of(EVENT, 0));
    }
    assertThat(alerts).hasSize(10);

    fail(guard, Call.of(EVENT, 61_000));

    assertThat(failures).hasValue(1001);
    assertThat(data().subList(10, alerts.size())).extracting(Alert::count).containsExactly(991);
  }

  @Test
  void theRuleCanBeSwitchedOffScopedOrGivenASeverity() {
    fail(guard("built-in: {feed-failed: false}"), Call.of(EVENT, 0));
    FeedGuard scoped =
        guard("built-in: {feed-failed: {tables: lake.finance.*, severity: critical}}");
    fail(scoped, Call.of(EVENT, 0));
    fail(scoped, new Call("", FeedGuard.ANY_TABLE, null, 0));

    assertThat(failures).hasValue(3);
    assertThat(data())
        .extracting(Alert::severity, Alert::causeId)
        .containsExactly(tuple("critical", null));
  }

  @Test
  void aConfigurationFromBeforeTheRuleMeansWhatItDid() {
    String allOff =
        Stream.of(BuiltIn.values())
            .filter(rule -> rule != BuiltIn.FEED_FAILED)
            .map(rule -> rule.ruleName() + ": false")
            .collect(Collectors.joining(", ", "built-in: {", "}"));

    assertThat(Section.read(allOff, AlertSettings::read).enabled()).as("needs the topic").isFalse();
    assertThat(
            Section.read("rules: {name: feed-failed, when: 'true'}", AlertSettings::read).rules())
        .hasSize(1);
  }

  private FeedGuard guard(String yaml) {
    return new FeedGuard(
        "lineage", Section.read(yaml, AlertSettings::read), failures::incrementAndGet);
  }

  private void fail(FeedGuard guard, Call call) {
    assertThat(
            guard.run(
                call,
                alert -> alerts.add(EventSchemas.check(alert)),
                () -> {
                  throw new IllegalStateException("no way to\nhttps://me:canary@host/");
                }))
        .isFalse();
  }

  private List<Alert> data() {
    return alerts.stream().map(alert -> alert.decode().data(Alert.class)).toList();
  }
}
