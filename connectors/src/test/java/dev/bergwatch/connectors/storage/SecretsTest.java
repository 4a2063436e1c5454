package dev.bergwatch.connectors.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SecretsTest {
  @TempDir Path folder;

  @Test
  void resolvesReferencesInsideTextAndOnlyOnce() throws IOException {
    Path file = Files.writeString(folder.resolve("secret"), "pa$1\\${env:HOME}\r\n");
    assertThat(Secrets.resolve("a ${file:" + file + "} b ${other:x}"))
        .isEqualTo("a pa$1\\${env:HOME} b ${other:x}");
  }

  @Test
  void aFileTooLargeToBeASecretIsRefused() throws IOException {
    Path file = Files.write(folder.resolve("large"), new byte[(1 << 20) + 1]);
    assertThatThrownBy(() -> Secrets.resolve("${file:" + file + "}"))
        .hasMessageContaining("larger than 1 MiB");
  }

  @Test
  void anUnresolvedReferenceIsNamedWithItsFix() {
    assertThatThrownBy(() -> Secrets.resolve("${env:BERGWATCH_TEST_UNSET}"))
        .extracting(Failures::describe)
        .asString()
        .contains("BERGWATCH_TEST_UNSET is not set", "Set it");
    assertThatThrownBy(() -> Secrets.resolve("${file:" + folder + "/absent}"))
        .extracting(Failures::describe)
        .asString()
        .contains("/absent", "Make it readable");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "rejected canary-literal",
        "unknown client secret canary-half",
        "cannot reach https://user:canary@127.0.0.1/v1",
        "jdbc:postgresql://127.0.0.1/db?user=u&password=canary&ssl=true",
        "GET /file?X-Amz-Signature=canary",
        "required username=\"u\" password=\"canary with spaces\";"
      })
  void noSecretSurvivesIntoAFailuresLine(String message) {
    Secrets.resolveAll(Map.of("token", "canary-literal", "credential", "id:canary-half"));
    assertThat(
            Failures.describe(new IllegalStateException("Cannot poll", new IOException(message))))
        .startsWith("Cannot poll: ")
        .contains("***")
        .doesNotContain("canary", "spaces");
  }

  @Test
  void aFailureIsOneShortLineWithoutControlCharacters() {
    assertThat(
            Failures.describe(
                new CompletionException(new IOException("a\r\n\u001b[2Jb" + "c".repeat(9000)))))
        .startsWith("a [2Jbc")
        .hasSizeLessThan(700);
  }
}
