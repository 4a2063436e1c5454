package dev.bergwatch.job.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.bergwatch.analysis.settings.ConfigException;
import dev.bergwatch.connectors.kafka.Delivery;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.connectors.kafka.Topics;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.tail.FileDetail;
import dev.bergwatch.connectors.tail.Start;
import dev.bergwatch.connectors.tail.TailSettings;
import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.Masking;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigTest {
  private static final String CLEAN =
      """
      catalogs:
        lake:
          type: rest
          uri: http://localhost:8181
          s3.access-key-id: "0123"
          credential: ${env:LAKE_CREDENTIAL}
      watch:
        include: ["lake.sales.*"]
        exclude: ["*__dbt_tmp"]
        start: 2026-01-31T12:00:00Z
        poll-interval: 30s
        files: totals
        resync: true
        overrides:
          - {tables: ["lake.finance.*"], poll-interval: 500ms, start: inventory, resync: false}
      kafka:
        bootstrap.servers: a:9092,b:9092
        linger.ms: "5"
        delivery: exactly-once
        topics: {prefix: lake., alerts: pages, replication: 3, retention: 7d}
      state-dir: /var/lib/bergwatch
      checkpoint-interval: 90s
      flink:
        taskmanager.memory.managed.size: 64m
      """;

  @TempDir Path folder;

  @Test
  void readsEverySection() {
    Config config = Config.parse(CLEAN);

    assertThat(config.catalogs().get("lake"))
        .containsEntry("credential", "${env:LAKE_CREDENTIAL}")
        .hasSize(4);
    assertThat(config.watch().tables().matches("lake.sales.orders")).isTrue();
    assertThat(config.watch().tables().matches("lake.sales.orders__dbt_tmp")).isFalse();
    assertThat(config.watch().tail())
        .isEqualTo(
            TailSettings.DEFAULT
                .withStart(Start.at(Instant.parse("2026-01-31T12:00:00Z")))
                .withFiles(FileDetail.TOTALS)
                .withResync(true));
    assertThat(config.watch().overrides().entries())
        .containsExactly(
            new WatchSettings.TableOverride(
                List.of(new Glob("lake.finance.*")),
                Duration.ofMillis(500),
                Start.INVENTORY,
                null,
                false));
    assertThat(config.watch().polling().pollInterval()).hasSeconds(30);
    assertThat(config.kafka().client())
        .isEqualTo(Map.of("bootstrap.servers", "a:9092,b:9092", "linger.ms", "5"));
    assertThat(config.kafka().delivery()).isEqualTo(Delivery.EXACTLY_ONCE);
    assertThat(config.kafka().topics())
        .isEqualTo(
            new Topics(
                "lake.",
                Map.of(Topic.ALERTS, "pages"),
                true,
                Topics.DEFAULT.partitions(),
                3,
                Duration.ofDays(7)));
    assertThat(config.stateDir()).isEqualTo(Path.of("/var/lib/bergwatch"));
    assertThat(config.checkpointInterval()).hasSeconds(90);
    assertThat(config.flink()).isEqualTo(Map.of("taskmanager.memory.managed.size", "64m"));
  }

  @Test
  void anEmptyFileHasTheDefaultsButCannotRunTheJob() throws IOException {
    assertThat(Config.parse("").watch()).isEqualTo(WatchSettings.ALL);
    assertThat(Config.parse("").kafka()).isNull();
    Path empty = Files.writeString(folder.resolve("empty.yaml"), "# nothing yet\n");
    assertThatThrownBy(() -> Config.load(empty)).hasMessageContaining("no catalog is named");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      resync: true         | resync: True
      resync: true         | resync: "YES"
      30s                  | 30 s
      30s                  | PT30S
      30s                  | 0.5 minutes
      90s                  | 1m30s
      ["lake.sales.*"]     | lake.sales.*
      "0123"               | 0123
      "5"                  | 5
      replication: 3       | replication: "3"
      a:9092,b:9092        | ["a:9092", "b:9092"]
      exactly-once         | EXACTLY_ONCE
      type: rest           | type: REST
      2026-01-31T12:00:00Z | 2026-01-31 12:00
      2026-01-31T12:00:00Z | 2026-01-31T13:00:00+01:00
      2026-01-31T12:00:00Z | 1769860800000
      s3.access-key-id: "0123" | s3: {access-key-id: "0123"}
      type: rest           | <<: {type: rest, uri: overruled}
      """)
  void otherSpellingsReadLikeTheCleanFile(String clean, String other) {
    assertThat(CLEAN).contains(clean);
    assertReadsLikeClean(Config.parse(CLEAN.replace(clean, other)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsAFileSavedOnWindows(String charset) throws IOException {
    byte[] bytes = ("\uFEFF" + CLEAN.replace("\n", "\r\n")).getBytes(charset);
    assertReadsLikeClean(Config.loadPart(Files.write(folder.resolve("windows.yaml"), bytes)));
  }

  @Test
  void reportsEveryProblemWithItsLine() {
    assertThat(
            problems(
                """
            catalogs:
              lake:
                type: rest
                url: http://localhost:8181
            watch:
              pol-interval: 1s
              include: [sales.*]
              files: all
              drop-after: 10
              files: none
              overrides:
                - {start: yesterday}
            kafka:
              bootstrap.servers: localhost
              topics: {files: bergwatch.changes}
            watch.resync: true
            masking: true
            """))
        .containsExactly(
            "4: catalogs.lake.url: uri is missing. Did you mean uri?",
            "6: watch.pol-interval: unknown setting. Did you mean poll-interval?",
            "7: watch.include: sales.* can match no table. Globs cover catalog.namespace.table, as in lake.sales.*",
            "8: watch.files: expected one of events, totals, none.",
            "9: watch.drop-after: expected a duration such as 500ms, 30s, 5m, 2h or 7d.",
            "10: watch: files is already set on line 8. Keep one.",
            "12: watch.overrides[0]: tables is missing. Add it.",
            "12: watch.overrides[0].start: expected latest, earliest, inventory or a time such as 2026-01-31T12:00:00Z.",
            "14: kafka.bootstrap.servers: expected host:port, or several with commas between them.",
            "15: kafka.topics: files and changes have the same name. Give each feed its own topic.",
            "16: watch.resync: unknown setting. Indent it under watch: instead of using a dot.",
            "17: masking: expected settings, each as name: value.");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      password: *hunter2          | starts with *
      password: !hunter2          | starts with !
      password: &hunter2          | has no value
      password: @hunter2          | starts with a symbol
      password: "hunter2          | Close the quotes
      password: "hunter2\\q"      | backslash
      password: {hunter2          | Close the [ or {
      password: hunter2: x        | Check the indentation
      password:hunter2            | space after the colon
      password: ${hunter2}        | write a reference as
      password: ${env hunter2}    | write a reference as
      """)
  void aBrokenLineIsExplainedWithoutQuotingIt(String line, String advice) {
    List<String> problems = problems("catalogs:\n  lake:\n    type: glue\n    " + line + "\n");
    assertThat(problems).singleElement().asString().contains(advice).doesNotContain("hunter2");
  }

  @Test
  void aLiteralSecretStaysOutOfText() {
    Config config =
        Config.parse(
            CLEAN
                .replace("${env:LAKE_CREDENTIAL}", "hunter2")
                .replace("linger.ms: \"5\"", "ssl.key.password: hunter2"));
    assertThat(config + " " + config.kafka()).contains("lake").doesNotContain("hunter2");
    assertThat(problems("kafka: {bootstrap.servers: 'a:1', delivery: hunter2, password=hunter2}"))
        .hasSize(2)
        .noneMatch(problem -> problem.contains("hunter2"));
  }

  @Test
  void theJobNeedsItsReferencesToResolveAndKeepsThemUnresolved() throws IOException {
    Path secret = folder.resolve("secret");
    String reference = "${file:" + secret + "}";
    Path file =
        Files.writeString(
            folder.resolve("job.yaml"),
            "catalogs:\n  lake:\n    type: glue\n    token: " + reference + "\n");
    assertThatThrownBy(() -> Config.load(file))
        .hasMessageContainingAll("job.yaml:4: catalogs.lake.token", "cannot be read");
    assertThat(Config.loadPart(file).catalogs()).containsKey("lake");

    Files.writeString(secret, "hunter2");
    assertThat(Config.load(file).catalogs().get("lake")).containsEntry("token", reference);

    Files.writeString(file, CLEAN);
    assertThatThrownBy(() -> Config.load(file)).hasMessageContaining("LAKE_CREDENTIAL is not set");
  }

  @Test
  void maskingSettingsReachThePolicy() {
    Masking masking =
        Config.parse(
                "masking: {patterns: Internal, allow: ['owner*'], hide-bounds: email, hide-paths: true}")
            .masking();
    assertThat(masking.properties(Map.of("owner", "a", "owner.internal", "b", "comment", "c")))
        .isEqualTo(Map.of("owner", "a", "owner.internal", "***", "comment", "***"));
    assertThat(masking.hidesBoundsOf("email")).isTrue();
    assertThat(masking.hidesPaths()).isTrue();
    assertThat(masking.hidesPartitions()).isFalse();
    assertThat(Config.parse("masking: {allow: []}").masking().masks("owner")).isTrue();
  }

  @Test
  void refusesWhatIsNoConfiguration() throws IOException {
    assertThatThrownBy(() -> Config.load(folder.resolve("absent")))
        .hasMessageContaining("No such file");
    assertThatThrownBy(() -> Config.load(folder)).hasMessageContaining("Cannot be read");
    Path large = Files.write(folder.resolve("large"), new byte[2 << 20]);
    assertThatThrownBy(() -> Config.load(large)).hasMessageContaining("Larger than 1 MiB");
    assertThat(problems("flink: " + "[".repeat(50_000)))
        .singleElement()
        .asString()
        .contains("Not valid YAML");
    assertThat(problems(CLEAN.replace("type: ", "type:\u00A0")))
        .singleElement()
        .asString()
        .contains("no-break spaces");
    assertThat(problems("```yaml\n" + CLEAN + "```"))
        .singleElement()
        .asString()
        .contains("Remove the ```");
    assertThat(problems("watch:\n\tfiles: none"))
        .containsExactly("2: Not valid YAML. Indent with spaces, not tabs.");
  }

  @Test
  void aSmallFileThatExpandsWithoutBoundIsRefusedInOneLine() {
    String keys =
        IntStream.range(0, 3000)
            .mapToObj(n -> "k" + n + ": v")
            .collect(Collectors.joining(", ", "{", "}"));
    String merges = "&a0 " + keys;
    String sections = merges;
    for (int level = 1; level <= 6; level++) {
      String alias = "*a" + (level - 1);
      merges = "&a%d {<<: [%s%s]}".formatted(level, merges, (", " + alias).repeat(8));
      sections = "&a%d {a: %s, b: %s, c: %3$s, d: %3$s, e: %3$s}".formatted(level, sections, alias);
    }
    String text = "x".repeat(100_000);

    assertThat(
            List.of(
                "watch: " + merges,
                "flink: " + sections,
                "flink: &a {x: *a, y: *a, z: *a}",
                "flink: {joined: [&a " + text + ", *a".repeat(50_000) + "]}",
                "flink: {? " + text + " : " + keys + "}"))
        .allSatisfy(
            yaml ->
                assertThat(problems(yaml))
                    .singleElement()
                    .asString()
                    .contains("Larger than 8 MiB"));
    assertThat(Config.parse("flink: {a: &a " + keys + ", b: {<<: *a}}").flink()).hasSize(6000);
  }

  private static void assertReadsLikeClean(Config other) {
    assertThat(other)
        .usingRecursiveComparison()
        .comparingOnlyFields("catalogs", "watch", "kafka", "checkpointInterval", "flink")
        .isEqualTo(Config.parse(CLEAN));
  }

  private static List<String> problems(String yaml) {
    return catchThrowableOfType(ConfigException.class, () -> Config.parse(yaml)).problems().stream()
        .map(problem -> problem.line() + ": " + problem.message())
        .toList();
  }
}
