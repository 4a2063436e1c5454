package dev.bergwatch.job.operator;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.analysis.alerts.WebhookFormat;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.testing.MetadataEdits;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class AlertActorTest extends AuthorsLake {
  private static final String GC_ON =
      "built-in: {sensitive-property: false},"
          + " policies: {name: gc-on, property: gc.enabled, equals: true, default: true}";
  private static final Duration WAIT = Duration.ofSeconds(2);

  @Test
  void anAlertLeavesWithItsAuthorAndIsOtherwiseTheSame() throws Exception {
    watch("");
    orders.set("gc.enabled", "false");
    assertThat(rig.poll()).isEmpty();
    rig.restore(AuthorsRig.WITH_AUTHORS);

    assertThat(rig.claimHead("loader"))
        .containsExactly("loader HOOK", "sensitive-property by loader");
    ObjectNode expected = (ObjectNode) EventJson.tree(rig.judged.get(0).json());
    expected.withObject("/data").put("actor", "loader");
    assertThat(EventJson.tree(rig.sent.get(1).json())).isEqualTo(expected);
    assertThat(rig.pass(WAIT)).isEmpty();
  }

  @Test
  void anAlertMayComeBeforeItsCauseOrAfterItsAuthor() throws Exception {
    watch("");
    orders.set("gc.enabled", "false");
    List<Event> events = rig.read();
    assertThat(rig.send(rig.judge(events))).isEmpty();
    rig.send(events);
    assertThat(rig.claimHead("loader")).contains("sensitive-property by loader");

    orders.set("gc.enabled", "true");
    rig.claimHead("compactor");
    assertThat(rig.poll()).containsExactly("compactor HOOK", "sensitive-property by compactor");
  }

  @Test
  void anAlertWaitsNoLongerThanItMay() throws Exception {
    watch("");
    orders.set("gc.enabled", "false");
    rig.poll();

    assertThat(rig.pass(WAIT.minusMillis(1))).isEmpty();
    assertThat(rig.pass(Duration.ofMillis(1))).containsExactly("sensitive-property");
    assertThat(rig.claimHead("loader")).containsExactly("loader HOOK");
  }

  @Test
  void aWaitOfZeroHoldsNothing() throws Exception {
    watch("author-wait: 0s");
    orders.set("gc.enabled", "false");
    assertThat(rig.poll()).containsExactly("sensitive-property");
  }

  @Test
  void historyAndDiscoveryDoNotWait() throws Exception {
    orders.set("gc.enabled", "false");
    String owned = "policies: {name: owned, property: owner}";
    rig = new AuthorsRig(lake, orders, Start.EARLIEST, owned, AuthorsRig.WITH_AUTHORS);
    assertThat(rig.poll()).contains("owned", "sensitive-property").hasSameSizeAs(rig.judged);
  }

  @Test
  void aResolutionStaysBehindItsAlertEvenIfAuthorsAreSwitchedOff() throws Exception {
    watch(GC_ON);
    orders.set("gc.enabled", "false");
    rig.poll();
    rig.restore(Set.of());
    orders.set("gc.enabled", "true");

    assertThat(rig.poll()).isEmpty();
    assertThat(rig.pass(WAIT)).containsExactly("gc-on", "gc-on resolved");
    rig.pass(Duration.ofMinutes(11));
    assertThat(rig.operator.numKeyedStateEntries()).isZero();
  }

  @Test
  void aPolicyBlamesOnlyWhoChangedItsProperty() throws Exception {
    watch(GC_ON + ", labels: team");
    orders.set("gc.enabled", "false");
    rig.claimHead("loader");
    assertThat(rig.poll()).containsExactly("loader HOOK", "gc-on by loader");

    orders.set("team", "finance");
    rig.claimHead("compactor");
    rig.poll();
    rig.pass(WAIT);
    assertThat(rig.sent)
        .hasSize(5)
        .last()
        .asString()
        .contains("finance")
        .doesNotContain("compactor");
  }

  @Test
  void foldedRepeatsNameNobodyButASingleRepeatDoes() throws Exception {
    watch("");
    List<String> values = List.of("false", "true", "false", "true", "false");
    for (int i = 0; i < values.size(); i++) {
      orders.set("gc.enabled", values.get(i));
      rig.claimHead("actor" + i);
      rig.poll();
    }
    assertThat(rig.pass(Duration.ofMinutes(5)))
        .containsExactlyInAnyOrder("sensitive-property x2", "sensitive-property by actor3");
  }

  @Test
  void theAuthorOfAFileIsNotBlamedForAPointerThatReturnsToIt() throws Exception {
    orders.set("gc.enabled", "true");
    watch("");
    orders.append(1);
    String danas = orders.metadataFile();
    rig.claimHead("loader");
    orders.set("gc.enabled", "false");
    rig.poll();
    rig.pass(WAIT);

    lake.repoint("sales.orders", danas);
    List<Event> events = rig.read();
    assertThat(rig.send(rig.judge(events))).containsExactly("gap");
    assertThat(rig.send(events)).containsExactly("sensitive-property");
  }

  @Test
  void withoutALogAnAlertHasAnActorOnlyIfNoVersionWasSkipped() throws Exception {
    watch("");
    orders.set("gc.enabled", "false");
    forgetLog();
    rig.claimHead("loader");
    assertThat(rig.poll()).containsExactly("loader HOOK", "sensitive-property by loader");

    orders.set("gc.enabled", "true");
    orders.set("owner", "compactor");
    forgetLog();
    rig.claimHead("compactor");
    assertThat(rig.poll()).containsExactly("compactor HOOK", "sensitive-property");
  }

  @Test
  void aUsersRuleOnAnyEventOfACommitGetsItsActor() throws Exception {
    watch("rules: {name: mine, when: \"type == 'bergwatch.partition.published'\"}");
    orders.append(1);
    rig.poll();
    assertThat(rig.claimHead("loader")).containsExactly("loader HOOK", "mine by loader");
  }

  @Test
  void aRuleThatNamesTheAttributionIsRefused() {
    assertThatThrownBy(
            () ->
                Config.parse(
                    "alerts: {rules: {name: a, when: \"type in ['bergwatch.version.attributed']\"}}"))
        .hasMessageContaining("rules do not see version.attributed");
  }

  @Test
  void atMostAHundredWaitAndTheEndOfInputSendsThem() throws Exception {
    watch("fold-window: 0s");
    for (int i = 0; i < 103; i++) {
      orders.set("gc.enabled", Boolean.toString(i % 2 == 0));
    }
    assertThat(rig.poll()).hasSize(3);
    assertThat(rig.finish()).hasSize(100);
    assertThat(rig.sent)
        .extracting(Event::id)
        .isEqualTo(rig.judged.stream().map(Event::id).toList());
    assertThat(rig.pass(WAIT)).isEmpty();
  }

  @Test
  void everyWebhookFormatShowsTheActorAsText() throws Exception {
    String actor = "<!channel> @here \"x\"";
    watch("");
    orders.set("gc.enabled", "false");
    rig.poll();
    rig.claimHead(actor);

    assertThat(body(WebhookFormat.JSON).at("/data/actor").asText()).isEqualTo(actor);
    JsonNode pager = body(WebhookFormat.ALERTMANAGER).get(0);
    assertThat(pager.at("/annotations/actor").asText()).isEqualTo(actor);
    assertThat(pager.path("labels").has("actor")).isFalse();
    assertThat(body(WebhookFormat.SLACK).at("/blocks/0/text/text").asText())
        .contains("(sensitive-property), by &lt;!channel&gt; @\u200Bhere \"x\"\n");
  }

  private JsonNode body(WebhookFormat format) {
    Event alert = rig.sent.get(rig.sent.size() - 1);
    assertThat(alert.type()).isEqualTo(EventType.ALERT_RAISED);
    return EventJson.tree(format.body(alert.json(), Instant.EPOCH));
  }

  /** As Nessie serves a table. */
  private void forgetLog() {
    MetadataEdits.edit(orders.metadataFile(), json -> json.remove("metadata-log"));
  }
}
