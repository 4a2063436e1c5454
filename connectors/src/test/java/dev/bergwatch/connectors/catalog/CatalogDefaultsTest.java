package dev.bergwatch.connectors.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import org.apache.iceberg.aws.AwsClientProperties;
import org.apache.iceberg.aws.AwsProperties;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

class CatalogDefaultsTest {
  @Test
  void signaturesAndStorageShareOneChainThatIcebergCannotClose() {
    Map<String, String> properties = CatalogDefaults.applyTo(Map.of("type", "rest"));
    AwsCredentialsProvider chain = new AwsProperties(properties).restCredentialsProvider();

    assertThat(chain).isNotInstanceOf(AutoCloseable.class);
    assertThat(new AwsProperties(properties).restCredentialsProvider()).isSameAs(chain);
    assertThat(new AwsClientProperties(properties).credentialsProvider(null, null, null))
        .isSameAs(chain);
  }

  @Test
  void aUsersOwnWayToSignInIsKept() {
    Map<String, String> given =
        Map.of(
            "type", "rest",
            "credential", "id:secret",
            "rest.auth.type", "org.example.Auth",
            "client.credentials-provider", "org.example.Keys");
    assertThat(CatalogDefaults.applyTo(given)).containsAllEntriesOf(given);
  }

  @Test
  void glueIsNotGivenTheKeysOfS3() {
    assertThat(CatalogDefaults.applyTo(Map.of("type", "glue", "s3.access-key-id", "key")))
        .doesNotContainKey("client.credentials-provider");
  }
}
