package dev.bergwatch.analysis.alerts;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.CommandTaken;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Silence;
import dev.bergwatch.model.event.SilencesChanged;
import dev.bergwatch.model.policy.TableFilter;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/**
 * The state goes through its stored form after every step, and every event is held to its schema.
 */
class SilencesTest implements Silences.Output {
  private static final String FIRST = "1".repeat(32);
  private static final String SECOND = "2".repeat(32);

  private final List<String> told = new ArrayList<>();
  private final Set<String> ids = new HashSet<>();
  private Silences silences = new Silences();
  private long nowMs = 1_000_000;
  private int occasions;

  @Test
  void anAlertIsMarkedAndKeptBackOnlyIfItsTableAndRuleMatch() {
    assertThat(silence(FIRST, "lake.db.*", "gap", 60)).containsExactly("list [1]");

    assertThat(accept(happened("db.t", "gap"))).containsExactly("topic raised db.t silenced");
    assertThat(accept(happened("db.t", "owned"))).containsExactly("webhooks raised db.t");
    assertThat(accept(happened("hr.t", "gap"))).containsExactly("webhooks raised hr.t");
    assertThat(pass(60)).containsExactly("list []");
    assertThat(accept(happened("db.t", "gap"))).containsExactly("webhooks raised db.t");
  }

  @Test
  void aStandingAlertIsDeliveredWhenTheLastSilenceOverItEnds() {
    silence(FIRST, "*", null, 60);
    silence(SECOND, "lake.db.a", null, 600);
    Event a = standing("db.a");
    accept(a);
    accept(standing("db.b"));

    assertThat(pass(59)).isEmpty();
    assertThat(pass(1)).containsExactly("list [2]", "webhooks raised db.b");
    assertThat(accept(Cause.describe(a, "asked"))).containsExactly("topic described db.a silenced");
    assertThat(command(null, SECOND, false)).containsExactly("list []");
    assertThat(pass(1)).containsExactly("webhooks raised db.a");
    assertThat(accept(Cause.describe(a, "again"))).containsExactly("topic described db.a");
    assertThat(accept(resolution(a))).containsExactly("webhooks resolved db.a");
    assertThat(silences.isBusy()).isFalse();
  }

  @Test
  void aResolutionGoesWhereItsAlertWent() {
    Event before = standing("db.a");
    Event during = standing("db.b");
    accept(before);
    silence(FIRST, "*", null, 60);
    accept(during);

    assertThat(accept(resolution(before))).containsExactly("webhooks resolved db.a");
    assertThat(accept(resolution(during))).containsExactly("topic resolved db.b silenced");
    assertThat(pass(60)).containsExactly("list []");
  }

  @Test
  void anOutageNeedsASilenceOfTheWholeCatalogAndIsResolvedIfItWasEverDelivered() {
    silence(FIRST, "lake.db.*", null, 60);
    silence(SECOND, "lake.?", null, 60);
    assertThat(accept(standing("*"))).containsExactly("webhooks raised *");

    silence("3".repeat(32), "lake.*", null, 60);
    Event again = standing("*");
    assertThat(accept(again)).containsExactly("topic raised * silenced");
    assertThat(accept(resolution(again))).containsExactly("webhooks resolved *");
    assertThat(pass(60)).containsExactly("list []");
  }

  @Test
  void theWatchdogIsNeverSilenced() {
    silence(FIRST, "*", null, 60);
    Event watchdog =
        Cause.amend(happened("*", "watchdog"), alert -> alert.expiringAt(EventJson.time(nowMs)));

    assertThat(accept(watchdog)).containsExactly("webhooks raised *");
  }

  @Test
  void manyHeldAlertsLeaveInPortionsAndThoseOfARemovedRuleNotAtAll() {
    silence(FIRST, "*", null, 60);
    for (int i = 0; i <= Silences.MAX_RELEASED; i++) {
      silences.accept(standing("db.t" + i), nowMs, this);
    }
    silences.accept(
        cause("db.t0").raiseStanding(rule("removed"), RuleMatch.of(null, "m")), nowMs, this);
    silences.keepOnlyAlertsOf(Set.of("owned"));

    assertThat(pass(60)).hasSize(1 + Silences.MAX_RELEASED);
    assertThat(pass(1)).containsExactly("webhooks raised db.t500");
  }

  @Test
  void aDescribeGivesTheListAndAnyOtherCommandNothing() {
    assertThat(command(null, null, true)).containsExactly("list []");
    silence(FIRST, "*", null, 60);

    assertThat(command(null, null, true)).containsExactly("list [1]");
    assertThat(command(null, null, false)).isEmpty();
  }

  /** It holds a silence of lake.*, an alert about db.a under it, and a delivered outage. */
  @Test
  void theFirstFormatOpens() throws IOException {
    try (InputStream in = getClass().getResourceAsStream("/state/alerts/silences-v1.bin")) {
      silences = StateFormats.SILENCES.decode(1, in.readAllBytes());
    }

    Event outage = standing("*");
    assertThat(accept(outage)).containsExactly("topic raised * silenced");
    assertThat(accept(resolution(outage))).containsExactly("webhooks resolved *");
    assertThat(pass(60)).containsExactly("list []", "webhooks raised db.a");
  }

  @Override
  public void toTopic(Event event) {
    tell("topic", event);
  }

  @Override
  public void toWebhooks(Event alert) {
    tell("webhooks", alert);
  }

  private void tell(String where, Event encoded) {
    assertThat(ids.add(encoded.id())).as("the id of %s is new", encoded).isTrue();
    ChangeEvent event = EventSchemas.decode(encoded);
    told.add(
        event.data() instanceof Alert alert
            ? "%s %s %s%s"
                .formatted(
                    where,
                    event.type().shortName().replace("alert.", ""),
                    event.subject(),
                    alert.silenced() ? " silenced" : "")
            : "list "
                + event.data(SilencesChanged.class).silences().stream()
                    .map(each -> each.id().charAt(0))
                    .toList());
  }

  private List<String> silence(String id, String tables, String rule, int seconds) {
    return command(
        new Silence(
            id,
            tables,
            rule,
            "backfill",
            "etl",
            EventJson.time(nowMs),
            EventJson.time(nowMs + seconds * 1000L)),
        null,
        false);
  }

  private List<String> command(Silence started, String endedId, boolean describes) {
    String id = "command " + ++occasions;
    return accept(
        EventScope.ofJob("commands", nowMs, id)
            .event(EventType.COMMAND_TAKEN, new CommandTaken(id, started, endedId, describes)));
  }

  private List<String> accept(Event event) {
    return step(() -> silences.accept(event, nowMs, this));
  }

  private List<String> pass(int seconds) {
    nowMs += seconds * 1000L;
    return step(() -> silences.review(nowMs, this));
  }

  private List<String> step(Runnable work) {
    told.clear();
    work.run();
    try {
      silences =
          StateFormats.SILENCES.decode(
              StateFormats.SILENCES.version(), StateFormats.SILENCES.encode(silences));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return List.copyOf(told);
  }

  private Event happened(String subject, String rule) {
    return cause(subject).raise(rule(rule), RuleMatch.of(null, "m"));
  }

  private Event standing(String subject) {
    return cause(subject).raiseStanding(rule("owned"), RuleMatch.of(null, "m"));
  }

  private Event resolution(Event raised) {
    return cause(raised.tableId()).resolve(raised.decode(), "over", null);
  }

  private Cause cause(String subject) {
    return new Cause(
        new EventScope(subject, "lake", subject, null, null, nowMs, "" + ++occasions), null, false);
  }

  private static Rule rule(String name) {
    return new Rule(name, Severity.WARNING, TableFilter.ALL);
  }
}
