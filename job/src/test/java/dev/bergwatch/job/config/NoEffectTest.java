package dev.bergwatch.job.config;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * A setting that does nothing is accepted, as it was in the first release, but never in silence.
 */
class NoEffectTest {
  private static final String LAKE = "catalogs: {lake: {type: hadoop, warehouse: w}}\n";

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      flink: {metrics.reporter.prom.factory.class: org.example.Absent}  | reporter's jar is missing
      flink: {metrics.reporter.prom.port: 9249}                         | has no factory
      flink: {execution.checkpointing.timeot: 1min}                     | Did you mean execution.checkpointing.timeout?
      flink: {state.checkpoints.dir: /x}                                | the job sets this itself
      flink: {parallelism.default: 2}; parallelism: 3                   | parallelism is set too
      flink: {execution.checkpointing.interval: 1s}; checkpoint-interval: 2s | checkpoint-interval: has no effect
      kafka: {bootstrap.servers: 'a:1', transaction-timeout: 1m}        | only exactly-once
      kafka: {bootstrap.servers: 'a:1', securty.protocol: SSL}          | Did you mean security.protocol?
      kafka: {bootstrap.servers: 'a:1', topics: {create: no, partitions: 3}} | create is false
      watch: {files: totals, resync: true}                              | watch.resync: has no effect
      watch: {files: none, overrides: {tables: '*', start: inventory}}  | overrides[0].start: has no effect
      watch: {exclude: 'sales.*'}                                       | can match no table
      watch: {overrides: [{tables: 'lake.*', files: none}, {tables: lake.a.b, files: totals}]} | an earlier override
      masking: {enabled: false, patterns: pii}                          | masking.enabled is false
      alerts: {freshness: {name: a, within: 1h, tables: 'sales.*'}}     | can match no table
      alerts: {freshness: {name: a, within: 1h, tables: []}}            | list of tables is empty
      alerts: {policies: {name: a, property: api-key, equals: x}}       | is masked
      alerts: {policies: {name: a, property: owner, default: x}}        | always set
      alerts: {author-wait: 5s}                                         | no catalog has a source of authors
      alerts: {labels: token}                                           | is masked
      alerts: {built-in: {file-mismatch: {severity: info}}}             | no footer is read
      alerts: {webhooks: {name: a, url: 'http://h', severities: []}}    | a gets no alert
      alerts: {webhooks: {name: a, url: 'http://h'}, watchdog: true}    | reaches no webhook
      maintenance: {enabled: false}; alerts: {webhooks: {name: a, url: 'http://h', events: maintenance}} | a gets no request
      lineage: {namespace: prod}                                        | nowhere to send it
      lineage: {enabled: false, http: {url: 'http://h'}}                | lineage.enabled is false
      maintenance: {enabled: false, settle: 1m}                         | maintenance.settle: has no effect
      footers: {tables: '*', sample-rate: 0}                            | sample-rate is 0
      """)
  void isWarnedOfWithItsLine(String settings, String words) {
    assertThat(Config.parse(LAKE + settings.replace("; ", "\n")).warnings())
        .singleElement()
        .satisfies(warning -> assertThat(warning.in("f")).matches("f:[23]: .*").contains(words));
  }

  @Test
  void settingsThatWorkGetNoWarning() {
    String yaml =
        """
        flink: {execution.checkpointing.timeout: 2min, restart-strategy.type: fixed-delay, s3.endpoint: x}
        kafka: {bootstrap.servers: 'a:1', sasl.mechanism: PLAIN, linger.ms: 1}
        watch: {overrides: [{tables: lake.a.b, files: totals}, {tables: 'lake.*', files: none}]}
        alerts:
          watchdog: {webhooks: deadman}
          webhooks: {name: deadman, url: 'http://h', severities: []}
        """;
    assertThat(Config.parse(LAKE + yaml).warnings()).isEmpty();
  }
}
