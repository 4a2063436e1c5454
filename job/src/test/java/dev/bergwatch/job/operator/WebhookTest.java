package dev.bergwatch.job.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.analysis.alerts.Cause;
import dev.bergwatch.analysis.alerts.Reminders;
import dev.bergwatch.analysis.alerts.Rule;
import dev.bergwatch.analysis.alerts.RuleMatch;
import dev.bergwatch.analysis.alerts.Severity;
import dev.bergwatch.analysis.alerts.Webhook;
import dev.bergwatch.analysis.alerts.WebhookFormat;
import dev.bergwatch.connectors.http.Receiver;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.MaintenanceAction;
import dev.bergwatch.model.event.MaintenanceRequest;
import dev.bergwatch.model.policy.Overrides;
import dev.bergwatch.model.policy.TableFilter;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.util.KeyedOneInputStreamOperatorTestHarness;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class WebhookTest {
  private static final Rule OWNED = new Rule("owned", Severity.CRITICAL, TableFilter.ALL);
  private static final RuleMatch NO_OWNER = RuleMatch.of("owner", "No owner");

  private final Receiver receiver = new Receiver();

  @AfterEach
  void stop() {
    receiver.close();
  }

  @Test
  void alertsAreRoutedBySeverityAndTableAndHistoryGoesNowhere() throws Exception {
    Event pages = cause("finance.ledger", false).raise(OWNED, NO_OWNER);
    Event mild =
        cause("finance.ledger", false)
            .raise(new Rule("mild", Severity.INFO, TableFilter.ALL), NO_OWNER);
    Event other = cause("sales.orders", false).raise(OWNED, NO_OWNER);
    Event outage = cause("*", false).raise(OWNED, NO_OWNER);
    try (var operator =
        operator(
            """
        - {name: all, url: "URL/all"}
        - {name: pager, url: "URL/pager", severities: critical, tables: "lake.finance.*"}
        """,
            null)) {
      for (Event alert :
          List.of(
              cause("finance.ledger", true).raise(OWNED, NO_OWNER), pages, mild, other, outage)) {
        operator.processElement(alert, 0);
      }
      operator.getOperator().finish();
    }
    assertThat(receiver.accepted("/all"))
        .containsExactly("" + pages, "" + mild, "" + other, "" + outage);
    assertThat(receiver.accepted("/pager")).containsExactly("" + pages, "" + outage);
  }

  @Test
  void aSchedulerGetsRequestsButNeitherDescriptionsNorAlerts() throws Exception {
    MaintenanceRequest request =
        new MaintenanceRequest(
            "r",
            1,
            MaintenanceAction.EXPIRE_SNAPSHOTS,
            null,
            null,
            null,
            List.of(),
            1,
            0,
            0,
            1,
            "",
            Map.of());
    EventScope scope = cause("t", false).scope();
    Event requested = scope.event(EventType.MAINTENANCE_REQUESTED, request);
    Event alert = cause("t", false).raise(OWNED, NO_OWNER);
    String hooks =
        """
        - {name: jobs, url: "URL/jobs", events: maintenance}
        - {name: pager, url: "URL/pager"}
        """;
    try (var operator = operator(hooks, null)) {
      operator.processElement(scope.event(EventType.MAINTENANCE_DESCRIBED, request), 0);
      operator.processElement(requested, 0);
      operator.processElement(alert, 0);
      operator.getOperator().finish();
    }
    assertThat(receiver.accepted("/jobs")).containsExactly(requested.toString());
    assertThat(receiver.accepted("/pager")).containsExactly(alert.toString());
    assertThatThrownBy(
            () -> operator("{name: a, url: URL, events: maintenance, format: slack}", null))
        .hasMessageContaining("only the format json");
  }

  @Test
  void anAlertThatCannotBeRoutedIsReportedAndTheNextIsSent() throws Exception {
    Event alert = cause("t", false).raise(OWNED, NO_OWNER);
    try (var operator = operator("- {name: hook, url: 'URL/hook'}", null)) {
      operator.processElement(new Event("t", "lake.t", alert.type(), "0", new byte[] {'{'}), 0);
      operator.processElement(alert, 0);
      operator.getOperator().finish();

      assertThat(operator.getSideOutput(GuardedOperator.FAILURES))
          .extracting(failure -> failure.getValue().decode().data(Alert.class).item())
          .containsExactly("webhooks");
    }
    assertThat(receiver.accepted("/hook")).containsExactly(alert.toString());
  }

  @Test
  void aCheckpointKeepsWhatADeadEndpointHasNotTaken() throws Exception {
    String hooks = "- {name: hook, url: 'URL/hook', timeout: 1h, attempts: 1}";
    Event alert = cause("t", false).raise(OWNED, NO_OWNER);
    receiver.hang();
    OperatorSubtaskState checkpoint;
    try (var operator = operator(hooks, null)) {
      operator.processElement(alert, 0);
      await().until(() -> !receiver.requests().isEmpty());
      checkpoint = operator.snapshot(1, 1);
      receiver.answer(200);
    }
    try (var restored = operator(hooks, checkpoint)) {
      restored.getOperator().finish();
    }
    assertThat(receiver.accepted("/hook")).containsExactly(alert.toString());
  }

  @Test
  void alertmanagerIsRemindedOfAStandingAlertUntilItResolves() throws Exception {
    String hooks = "- {name: am, url: 'URL/am', format: alertmanager}";
    Event raised = cause("t", false).raiseStanding(OWNED, NO_OWNER);
    OperatorSubtaskState checkpoint;
    try (var operator = operator(hooks, null)) {
      operator.processElement(raised, 0);
      operator.getOperator().finish();
      checkpoint = operator.snapshot(1, 1);
    }
    try (var operator = operator(hooks, checkpoint)) {
      operator.setProcessingTime(Reminders.INTERVAL_MS);
      operator.processElement(cause("t", false).resolve(raised.decode(), "Owned", "me"), 0);
      await().until(() -> receiver.accepted("/am").size() == 3);
      operator.setProcessingTime(5 * Reminders.INTERVAL_MS);
      assertThat(operator.numProcessingTimeTimers()).isZero();
    }
    List<JsonNode> sent =
        receiver.accepted("/am").stream().map(body -> EventJson.tree(body).get(0)).toList();
    assertThat(sent)
        .extracting(alert -> alert.get("labels"))
        .containsOnly(sent.get(0).get("labels"));
    assertThat(sent)
        .extracting(
            alert ->
                Duration.between(
                    Instant.parse(alert.get("startsAt").asText()),
                    Instant.parse(alert.get("endsAt").asText())))
        .containsExactly(Duration.ofHours(1), Duration.ofHours(1), Duration.ZERO);
  }

  @Test
  void moreOpenAlertsThanAQueueHoldsAreAllRepeatedInPortions() {
    Map<String, Event> open = new LinkedHashMap<>();
    RuleMatch wordy = RuleMatch.of(null, "x".repeat(400));
    for (int i = 0; i < 25_000; i++) {
      open.put("alert" + i, cause("t" + i, false).raiseStanding(OWNED, wordy));
    }
    Reminders reminders = new Reminders(hook("alertmanager"));
    List<byte[]> sent = new ArrayList<>(reminders.nextPortion(open, 0));
    open.remove("alert24999");
    for (long nowMs = 1000; reminders.isMidRound(); nowMs += 1000) {
      List<byte[]> portion = reminders.nextPortion(open, nowMs);
      assertThat(portion.stream().mapToInt(message -> message.length).sum()).isLessThan(5 << 20);
      sent.addAll(portion);
    }
    assertThat(sent.stream().mapToInt(message -> message.length).sum()).isGreaterThan(16 << 20);
    assertThat(
            sent.stream().flatMap(message -> new String(message, UTF_8).lines()).distinct().count())
        .isEqualTo(24_999);
    assertThat(reminders.nextPortion(open, 59_000)).isEmpty();
    assertThat(reminders.nextPortion(open, 60_000)).isNotEmpty();
  }

  @Test
  void aResolutionEndsBeforeAlertmanagersPresentEvenIfThatClockIsBehind() {
    Cause cause = cause("t", false);
    Event resolved = cause.resolve(cause.raiseStanding(OWNED, NO_OWNER).decode(), "Owned", "me");
    JsonNode alert =
        EventJson.tree(
                WebhookFormat.ALERTMANAGER.body(
                    resolved.json(), Instant.parse("2026-01-01T12:00:00Z")))
            .get(0);
    assertThat(alert.get("endsAt").asText()).isEqualTo("2026-01-01T11:59:00.000Z");
    assertThat(alert.get("startsAt")).isEqualTo(alert.get("endsAt"));
  }

  @Test
  void labelsAndTheRunbookReachAlertmanagerAndSlack() {
    Rule rule =
        new Rule(
            "owned",
            Severity.INFO,
            TableFilter.ALL,
            new Overrides<>(List.of()),
            "https://wiki.example.com/a?b&c");
    byte[] alert =
        new Cause(cause("t", false).scope(), null, false, Map.of("team", "<!here>"))
            .raise(rule, NO_OWNER)
            .json();
    JsonNode managed = EventJson.tree(WebhookFormat.ALERTMANAGER.body(alert, Instant.EPOCH)).get(0);
    assertThat(managed.at("/labels/team").asText()).isEqualTo("<!here>");
    assertThat(managed.at("/annotations/runbook_url").asText()).isEqualTo(rule.runbook());
    JsonNode slack = EventJson.tree(WebhookFormat.SLACK.body(alert, Instant.EPOCH));
    assertThat(slack.get("text").asText()).endsWith("team=&lt;!here&gt;");
    assertThat(slack.at("/blocks/1/text/text").asText())
        .isEqualTo("<https://wiki.example.com/a?b&amp;c|Runbook>");
  }

  @Test
  void theLinkToTheConsoleReachesAlertmanagerAndSlack() {
    Event alert =
        Cause.amend(cause("t", false).raise(OWNED, NO_OWNER), each -> each.linkedTo("https://c"));
    String link = "https://c/alerts/" + EventSchemas.decode(alert).data(Alert.class).alertId();

    assertThat(
            EventJson.tree(WebhookFormat.ALERTMANAGER.body(alert.json(), Instant.EPOCH))
                .at("/0/generatorURL")
                .asText())
        .isEqualTo(link);
    assertThat(
            EventJson.tree(WebhookFormat.SLACK.body(alert.json(), Instant.EPOCH))
                .at("/blocks/1/text/text")
                .asText())
        .isEqualTo("<" + link + "|Console>");
  }

  @Test
  void onlySlacksMessagesAreSpaced() {
    assertThat(hook("slack").endpoint().spacing()).hasSeconds(1);
    assertThat(hook("json").endpoint().spacing()).isZero();
  }

  private static Webhook hook(String format) {
    return Config.parse(
            "alerts: {webhooks: [{name: h, url: 'http://127.0.0.1:1/', format: %s}]}"
                .formatted(format))
        .alerts()
        .webhooks()
        .get(0);
  }

  @Test
  void aTablesTextCannotMentionLinkOrFormatInSlack() {
    Event alert =
        cause("<!here>", false)
            .raise(
                OWNED,
                RuleMatch.of(null, "<!channel> <@U1> @all <http://x|y> *b*\n" + "&".repeat(900)));
    JsonNode message = EventJson.tree(WebhookFormat.SLACK.body(alert.json(), Instant.EPOCH));
    JsonNode block = message.at("/blocks/0/text");

    assertThat(message.get("mrkdwn").asBoolean()).isFalse();
    assertThat(block.get("type").asText()).isEqualTo("plain_text");
    assertThat(block.get("text").asText())
        .isEqualTo(message.get("text").asText())
        .startsWith("[critical] lake.&lt;!here&gt; (owned)\n&lt;!channel&gt;")
        .doesNotContain("<", ">", "@all")
        .hasLineCount(2)
        .hasSizeLessThan(3000);
  }

  @Test
  void aBadUrlIsRefusedWithoutBeingRepeated() {
    assertThatThrownBy(
            () ->
                Config.parse(
                    "alerts: {webhooks: {name: a, url: 'hooks/canary', headers: {Host: canary}}}"))
        .hasMessageContainingAll("http://", "header cannot be sent")
        .hasMessageNotContaining("canary");
  }

  private KeyedOneInputStreamOperatorTestHarness<String, Event, Void> operator(
      String hooks, OperatorSubtaskState from) throws Exception {
    String yaml =
        "alerts:\n  policies: {name: owned, property: owner}\n  webhooks:\n"
            + hooks.replace("URL", receiver.url("")).indent(4);
    var harness =
        new KeyedOneInputStreamOperatorTestHarness<String, Event, Void>(
            new WebhookOperator(Config.parse(yaml).alerts()), event -> "", Types.STRING);
    if (from != null) {
      harness.initializeState(from);
    }
    harness.open();
    return harness;
  }

  private static Cause cause(String table, boolean historical) {
    return new Cause(new EventScope(table, "lake", table, null, null, 1, ""), null, historical);
  }
}
