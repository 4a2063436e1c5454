package dev.bergwatch.job.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bergwatch.analysis.settings.ConfigException;
import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.connectors.notification.NotificationSettings;
import dev.bergwatch.connectors.notification.NotificationSettings.Listener;
import dev.bergwatch.connectors.notification.NotificationSettings.Source;
import dev.bergwatch.model.policy.Masking;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.flink.util.InstantiationUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NotificationsSectionTest {
  private static final String LAKE = "catalogs: {lake: {type: hive}}\n";
  private static final String KAFKA = "kafka: {bootstrap.servers: 'localhost:9092'}\n";

  @Test
  void readsEachTransportAndShowsNoSecret() throws Exception {
    NotificationSettings settings =
        read(
            KAFKA
                + """
                catalogs:
                  lake: {type: hive, s3.secret-access-key: hush}
                  served: {type: rest, uri: "http://localhost"}
                  quiet: {type: hive}
                http: {port: 8090, bind: 0.0.0.0, token: hush}
                notifications:
                  hook: {catalog: lake, format: s3}
                  bucket: {catalog: served, format: s3, sqs: "https://sqs.eu-west-1.amazonaws.com/1/hush"}
                  events: {catalog: served, format: polaris, topic: events, realm: r}
                """);

    assertThat(settings.http()).isEqualTo(new Listener("0.0.0.0", 8090, "hush"));
    assertThat(settings.sources())
        .extracting(Source::describe)
        .containsExactly("POST /v1/notifications/hook", "an SQS queue", "topic events");
    assertThat(settings.sources().get(2).filters()).isEqualTo(Map.of("realm", "r"));
    assertThat(Stream.of("lake", "served", "quiet").filter(settings::covers))
        .containsExactly("lake", "served");
    assertThat(settings.catalogsWithAuthors()).containsExactly("lake");
    assertThat(settings.toString()).doesNotContain("hush");
    assertThat(InstantiationUtil.clone(settings)).isEqualTo(settings);
  }

  @Test
  void aPortWithoutNotificationsNeedsNoTokenOnAnyAddress() {
    assertThat(read(LAKE + "http: {port: 8090, bind: 0.0.0.0}").http())
        .isEqualTo(new Listener("0.0.0.0", 8090, null));
  }

  @Test
  void theOnlyCatalogAndLoopbackAreTheDefaults() {
    NotificationSettings settings =
        read(LAKE + "http: {port: 8090}\nnotifications: {hook: {format: plain}}");
    assertThat(settings.covers("lake")).isTrue();
    assertThat(settings.http()).isEqualTo(new Listener("127.0.0.1", 8090, null));
    assertThat(read(LAKE)).isSameAs(NotificationSettings.NONE);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {port: 1}                      | a: {format: s3, catalog: lak}  | a.catalog: unknown catalog. Did you mean lake?
          {port: 1}                      | a: {}                          | a: format is missing
          {port: 1}                      | a: {format: s4, realm: r}      | a.format: expected one of plain, s3
          {port: 1}                      | a: {format: s3, realm: r}      | a.realm: unknown setting
          {port: 1}                      | a/b: {format: s3}              | part of a URL
          {port: 1, bind: 0.0.0.0}       | a: {format: s3}                | http.bind: needs token
          {port: 1, bind: x, token: t}   | a: {format: s3}                | http.bind: expected an IP address
          {port: 1, token: " "}          | a: {format: s3}                | http.token: is empty
          {port: 0}                      | a: {format: s3}                | http.port: expected a whole number from 1
          {}                             | a: {format: s3}                | http: port is missing
                                         | a: {format: s3}                | http.port is missing
                                         | a: {format: s3, topic: t}      | a.topic: there is no kafka section
                                         | a: {format: s3, topic: t, sqs: "http://h/q"} | a.sqs: topic is set too
                                         | a: {format: gcs, sqs: "http://h/q"} | gcs messages do not come by SQS
                                         | a: {format: s3, sqs: "arn:aws:sqs:q"} | a.sqs: expected a queue's URL
                                         | a: &a {format: s3, sqs: "http://h/q"}, b: *a | b.sqs: another source has this queue
          """)
  void eachMistakeIsOneProblem(String http, String sources, String problem) {
    String yaml =
        LAKE + (http == null ? "" : "http: " + http + "\n") + "notifications: {" + sources + "}";
    assertThatThrownBy(() -> read(yaml))
        .isInstanceOfSatisfying(ConfigException.class, e -> assertThat(e.lines()).hasSize(1))
        .hasMessageContaining(problem);
  }

  @Test
  void amongSeveralCatalogsOneMustBeNamed() {
    String catalogs = "catalogs: {a: {type: hive}, b: {type: hive}}\n";
    assertThatThrownBy(() -> read(catalogs + KAFKA + "notifications: {s: {format: s3, topic: t}}"))
        .hasMessageEndingWith("notifications.s: catalog is missing. Add it.");
  }

  private static NotificationSettings read(String yaml) {
    return Section.read(
        yaml,
        root ->
            NotificationsSection.read(
                root.section("http"),
                root.section("notifications"),
                CatalogsSection.read(root.section("catalogs"), true),
                KafkaSection.read(root.section("kafka")),
                Masking.DEFAULT));
  }
}
