package dev.bergwatch.connectors.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import org.apache.flink.util.SerializedThrowable;
import org.apache.iceberg.exceptions.RESTException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProviderChain;
import software.amazon.awssdk.auth.credentials.ProfileCredentialsProvider;
import software.amazon.awssdk.auth.credentials.SystemPropertyCredentialsProvider;
import software.amazon.awssdk.profiles.ProfileFile;

class FailuresTest {
  @Test
  void aClassThatRanOutOfMemoryWhileItWasInitializedIsNoMissingJar() {
    Throwable first = catchThrowable(Starved::use);
    Throwable later = catchThrowable(Starved::use);

    assertThat(later).isInstanceOf(NoClassDefFoundError.class);
    assertThat(Failures.describe(later))
        .isEqualTo(Failures.describe(first))
        .isEqualTo(Failures.describe(new SerializedThrowable(later)))
        .startsWith("Out of memory (Java heap space). Give Java more heap");
  }

  @ParameterizedTest
  @CsvSource({
    "Java heap space, -Xmx",
    "Metaspace, MaxMetaspaceSize",
    "Cannot reserve 8192 bytes of direct buffer memory, MaxDirectMemorySize",
    "unable to create native thread, limit on threads"
  })
  void namesTheMemoryThatRanOutWhateverWrapsIt(String kind, String fix) {
    OutOfMemoryError error = new OutOfMemoryError(kind);
    Throwable wrapped = new SetupException("Cannot plan", "Try later", error);

    assertThat(Failures.describe(wrapped))
        .isEqualTo(Failures.describe(new SerializedThrowable(error)))
        .startsWith("Out of memory (" + kind + ")")
        .contains(fix);
  }

  @Test
  void aClassThatCouldNotBeInitializedIsNoMissingJar() {
    assertThat(Failures.describe(new NoClassDefFoundError("Could not initialize class a.B")))
        .isEqualTo("Could not initialize class a.B");
  }

  @ParameterizedTest
  @CsvSource({
    "java.lang.OutOfMemoryError: Java heap space",
    "java.lang.ClassNotFoundException: a.B"
  })
  void aServersTroubleIsNotOurs(String said) {
    String message = "The catalog answered HTTP 500: " + said;
    assertThat(Failures.describe(new RESTException("%s", message))).isEqualTo(message);
  }

  @Test
  void anSsoProfileThatIsNotSignedInSaysSo() {
    String profile =
        """
        [default]
        sso_session = bergwatch-test
        sso_account_id = 111122223333
        sso_role_name = reader
        [sso-session bergwatch-test]
        sso_start_url = http://127.0.0.1:1/start
        sso_region = us-east-1
        """;
    assertThat(failureUnder(profile))
        .startsWith("Cannot get AWS credentials: The SSO session")
        .contains("aws sso login");
  }

  @Test
  void noAwsCredentialsAtAllIsOneShortLine() {
    assertThat(failureUnder("[default]\nregion = us-east-1\n"))
        .startsWith("No AWS credentials were found. Set AWS_PROFILE");
  }

  private static String failureUnder(String profile) {
    ProfileFile file =
        ProfileFile.builder().type(ProfileFile.Type.CONFIGURATION).content(profile).build();
    try (AwsCredentialsProviderChain chain =
        AwsCredentialsProviderChain.of(
            SystemPropertyCredentialsProvider.create(),
            ProfileCredentialsProvider.builder()
                .profileFile(file)
                .profileName("default")
                .build())) {
      return Failures.describe(catchThrowable(chain::resolveCredentials));
    }
  }

  private static final class Starved {
    private static final Object TABLE = allocate();

    static Object use() {
      return TABLE;
    }

    private static Object allocate() {
      throw new OutOfMemoryError("Java heap space");
    }
  }
}
