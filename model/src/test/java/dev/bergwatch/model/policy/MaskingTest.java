package dev.bergwatch.model.policy;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MaskingTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "s3.secret-access-key",
        "db.PASSWORD",
        "passwd",
        "s3.session-token",
        "Credential",
        "header.Authorization",
        "sasl.jaas.config",
        "fs.s3a.access.key",
        "accessKey",
        "API_KEY",
        "private-key"
      })
  void masksKeysThatLookSecret(String key) {
    assertThat(Masking.DEFAULT.properties(Map.of(key, "x"))).containsEntry(key, "***");
    assertThat(Masking.DEFAULT.summary(Map.of(key, "x"))).containsEntry(key, "***");
  }

  @ParameterizedTest
  @ValueSource(strings = {"gc.enabled", "primary-key", "last-access-time", "api.version", "owner"})
  void showsOtherKeys(String key) {
    assertThat(Masking.DEFAULT.properties(Map.of(key, "x"))).containsEntry(key, "x");
  }

  @Test
  void patternsAddToTheBuiltInOnes() {
    Masking masking =
        new Masking(true, List.of(Pattern.compile("dsn")), null, List.of(), false, false);
    assertThat(masking.properties(Map.of("my.dsn.url", "x", "token", "x", "owner", "x")))
        .isEqualTo(Map.of("my.dsn.url", "***", "token", "***", "owner", "x"));
  }

  @Test
  void anAllowlistHidesTheRestButNeitherRevealsSecretsNorHidesCounters() {
    Masking masking =
        new Masking(true, List.of(), Glob.all(List.of("write.*")), List.of(), false, false);
    assertThat(masking.properties(Map.of("write.format", "x", "write.token", "x", "owner", "x")))
        .isEqualTo(Map.of("write.format", "x", "write.token", "***", "owner", "***"));
    assertThat(
            masking.summary(Map.of("added-records", "1", "total-files-size", "2", "app-id", "x")))
        .isEqualTo(Map.of("added-records", "1", "total-files-size", "2", "app-id", "***"));
  }

  @Test
  void canBeSwitchedOff() {
    Masking masking = new Masking(false, List.of(), List.of(), List.of(), false, false);
    assertThat(masking.properties(Map.of("token", "x"))).containsEntry("token", "x");
  }

  @Test
  void withheldPartitionValuesDoNotEscapeThroughSummaryKeys() {
    Map<String, String> summary = Map.of("partitions.email=a@b.example", "added-records=1");
    assertThat(new Masking(true, List.of(), null, List.of(), true, false).summary(summary))
        .isEmpty();
    assertThat(
            new Masking(true, List.of(), null, Glob.all(List.of("email")), false, false)
                .summary(summary))
        .isEmpty();
    assertThat(Masking.DEFAULT.summary(summary)).isEqualTo(summary);
  }

  @Test
  void hiddenPathsStillTellFilesApart() {
    Masking masking = new Masking(true, List.of(), null, List.of(), false, true);
    assertThat(masking.path("s3://lake/email=a/1.parquet"))
        .doesNotContain("email")
        .isEqualTo(masking.path("s3://lake/email=a/1.parquet"))
        .isNotEqualTo(masking.path("s3://lake/email=a/2.parquet"));
  }
}
