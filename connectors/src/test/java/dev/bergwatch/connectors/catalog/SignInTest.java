package dev.bergwatch.connectors.catalog;

import static dev.bergwatch.connectors.catalog.Clients.ORDERS;
import static dev.bergwatch.connectors.catalog.Clients.assertThatFailureOf;
import static dev.bergwatch.connectors.catalog.Clients.found;
import static dev.bergwatch.connectors.catalog.Clients.name;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.http.RestDeadline;
import dev.bergwatch.connectors.testing.Answer;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.RestServer;
import dev.bergwatch.connectors.testing.S3Server;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SignInTest {
  private static final String CONFIG = "/v1/config";
  private static final String TOKENS = "/v1/oauth/tokens";

  /** Tokens and roles are kept for the process, so each test has its own. */
  private final String credential = "reader:" + UUID.randomUUID();

  private final AtomicLong nowMs = new AtomicLong();

  @TempDir Path folder;
  private S3Server s3;
  private RestServer rest;
  private TestTable orders;

  @BeforeEach
  void start() {
    s3 = S3Server.shared();
    rest = new RestServer(folder, s3);
    orders = rest.lake().create("sales.orders");
  }

  @AfterEach
  void stop() {
    rest.close();
    System.clearProperty("aws.endpointUrlSts");
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 419})
  void aSignInThatTheWholeCatalogRefusesIsRepeatedWithinTheCall(int status) {
    try (CatalogClient client = open(Map.of())) {
      found(client.poll(ORDERS, null));
      nowMs.addAndGet(1000);
      rest.traffic().fail("/namespaces", status, 2);

      found(client.poll(ORDERS, null));
      assertThat(rest.traffic().count(CONFIG)).isEqualTo(2);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void oneTablesRefusalLeavesTheConnectionAlone(boolean mayListTheTop) {
    rest.requireOAuth(credential);
    if (!mayListTheTop) {
      rest.traffic().fail(RestServer.LISTINGS, 403);
    }
    rest.traffic().fail("/tables/secret", 401);
    try (CatalogClient client = open(Map.of("credential", credential))) {
      for (int i = 0; i < 5; i++) {
        assertThatFailureOf(() -> client.poll(name("sales.secret"), null)).contains("HTTP 401");
        nowMs.addAndGet(60_000);
      }
      assertThat(rest.traffic().count(CONFIG)).isEqualTo(1);
      assertThat(rest.traffic().count(TOKENS)).isEqualTo(1);
    }
  }

  @Test
  void signInsThatCureNothingBecomeRare() {
    rest.traffic().fail("/namespaces", 401);
    try (CatalogClient client = open(Map.of())) {
      for (int second = 0; second < 60; second++) {
        assertThatFailureOf(() -> client.poll(ORDERS, null)).contains("HTTP 401");
        nowMs.addAndGet(1000);
      }
      assertThat(rest.traffic().count(CONFIG)).as("at 0, 1, 3, 7, 15 and 31 s").isEqualTo(6);
    }
  }

  @Test
  void aReplacedConnectionStaysOpenForAFetchThatUsesIt() throws IOException {
    orders.set("padding", "x".repeat(200_000));
    try (CatalogClient client = open(Map.of())) {
      TableHead head = found(client.poll(ORDERS, null)).head();
      try (InputStream in = head.storage().open(orders.metadataFile())) {
        assertThat(in.read()).isEqualTo('{');
        nowMs.addAndGet(1000);
        rest.traffic().fail("/namespaces", 401, 2);
        found(client.poll(ORDERS, null));

        assertThat(rest.traffic().count(CONFIG)).isEqualTo(2);
        assertThat(in.readAllBytes()).hasSizeGreaterThan(200_000);
      }
      assertReadable(head);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {401, 419})
  void aTokenThatTheRemoteSignerRefusesIsRenewed(int status) throws IOException {
    rest.requireOAuth(credential);
    Set<String> seen = ConcurrentHashMap.newKeySet();
    Set<String> refused = ConcurrentHashMap.newKeySet();
    rest.answer(
        "/sign",
        request -> {
          seen.add(request.getHeader("Authorization"));
          if (refused.contains(request.getHeader("Authorization"))) {
            return Answer.error(status, "AuthenticationTimeoutException", "Expired");
          }
          JsonNode asked =
              EventJson.tree(
                  new String(request.getInputStream().readAllBytes(), StandardCharsets.UTF_8));
          Map<String, Object> signed = Map.of("Authorization", List.of("Credential=reader/"));
          return Answer.ok(Map.of("uri", asked.get("uri").asText(), "headers", signed));
        });
    rest.tables().vend(Map.of("s3.remote-signing-enabled", "true", "signer.endpoint", "v1/sign"));
    try (CatalogClient client = open(Map.of("credential", credential))) {
      assertReadable(found(client.poll(ORDERS, null)).head());
      assertReadable(found(client.poll(ORDERS, null)).head());
      assertThat(rest.traffic().count(TOKENS)).as("the catalog's and the signer's").isEqualTo(2);

      refused.addAll(seen);
      await()
          .ignoreExceptions()
          .untilAsserted(() -> assertReadable(found(client.poll(ORDERS, null)).head()));
      assertThat(seen).hasSizeGreaterThan(refused.size());
    }
  }

  @ParameterizedTest
  @CsvSource({"s3.remote-signing-enabled, true", "client.refresh-credentials-endpoint, v1/keys"})
  void neitherASignerNorACredentialsEndpointHoldsAReadPastItsDeadline(String key, String value) {
    rest.answer("/v1/(sign|keys)", request -> new Answer(429, "", Map.of("Retry-After", "3600")));
    rest.tables().vend(Map.of(key, value, "signer.endpoint", "v1/sign"));
    Map<String, String> impatient =
        Map.of(
            RestDeadline.CONNECT_TIMEOUT,
            "500",
            RestDeadline.READ_TIMEOUT,
            "500",
            "credential",
            credential);
    rest.requireOAuth(credential);
    try (CatalogClient client = open(impatient)) {
      TableHead head =
          await()
              .ignoreExceptions()
              .until(() -> found(client.poll(ORDERS, null)).head(), Objects::nonNull);
      assertThatFailureOf(() -> assertReadable(head)).contains("timed out");
    }
  }

  @Test
  void aRoleIsAssumedOnceForAllSignaturesAndAllTables() throws IOException {
    System.setProperty("aws.endpointUrlSts", rest.uri());
    s3.grant("the-role");
    rest.answer("^POST", request -> Answer.ok(assumedRole()));
    rest.answer(
        "/v1/",
        request ->
            request.getHeader("Authorization").contains("the-role/")
                ? null
                : Answer.error(403, "ForbiddenException", "Only the role may read"));
    rest.tables().vend(Map.of("any", "setting"));
    Map<String, String> properties =
        Map.of(
            "rest.auth.type", "sigv4",
            "rest.signing-region", "us-east-1",
            "client.factory", "org.apache.iceberg.aws.AssumeRoleAwsClientFactory",
            "client.assume-role.region", "us-east-1",
            "client.assume-role.arn", "arn:aws:iam::111122223333:role/" + UUID.randomUUID());

    try (CatalogClient client = open(properties)) {
      for (int i = 0; i < 3; i++) {
        assertReadable(found(client.poll(ORDERS, null)).head());
      }
    }
    assertThat(rest.traffic().count("^POST")).isEqualTo(1);
  }

  @Test
  void vendedKeysComeBeforeConfiguredAndSharedOnes() throws IOException {
    rest.tables().vend(s3.grant("vended-for-orders"));
    try (CatalogClient client = open(Map.of("s3.access-key-id", "unknown"))) {
      assertReadable(found(client.poll(ORDERS, null)).head());
    }
  }

  @Test
  void vendedKeysAreRenewedUnderTheCatalogsOwnToken() throws IOException {
    rest.requireOAuth(credential);
    Map<String, String> renewed = new HashMap<>(s3.grant("renewed"));
    renewed.put("s3.session-token", "session");
    renewed.put(
        "s3.session-token-expires-at-ms", "" + Instant.now().plusSeconds(3600).toEpochMilli());
    rest.answer(
        "/credentials",
        request ->
            Answer.ok(
                Map.of("storage-credentials", List.of(Map.of("prefix", "s3", "config", renewed)))));
    rest.tables()
        .vend(
            Map.of(
                "s3.access-key-id", "expired",
                "s3.session-token", "session",
                "s3.session-token-expires-at-ms", "0",
                "client.refresh-credentials-endpoint", "v1/credentials"));

    try (CatalogClient client = open(Map.of("credential", credential))) {
      assertReadable(found(client.poll(ORDERS, null)).head());
    }
    assertThat(rest.traffic().count(TOKENS)).isEqualTo(1);
  }

  private CatalogClient open(Map<String, String> more) {
    Map<String, String> properties = new HashMap<>(rest.lake().properties());
    properties.putAll(more);
    return new CatalogClient(Lake.NAME, new ConfiguredCatalog(Lake.NAME, properties), nowMs::get);
  }

  private void assertReadable(TableHead head) throws IOException {
    try (InputStream in = head.storage().open(orders.metadataFile())) {
      assertThat(in.read()).isEqualTo('{');
    }
  }

  private static String assumedRole() {
    return """
        <AssumeRoleResponse><AssumeRoleResult><Credentials>
          <AccessKeyId>the-role</AccessKeyId><SecretAccessKey>secret</SecretAccessKey>
          <SessionToken>session</SessionToken><Expiration>%s</Expiration>
        </Credentials></AssumeRoleResult></AssumeRoleResponse>"""
        .formatted(Instant.now().plus(Duration.ofHours(1)));
  }
}
