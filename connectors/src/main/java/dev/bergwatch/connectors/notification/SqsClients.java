package dev.bergwatch.connectors.notification;

import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.catalog.auth.SharedAwsCredentials;
import dev.bergwatch.connectors.storage.Secrets;
import java.net.URI;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.aws.AwsClientProperties;
import org.apache.iceberg.aws.AwsProperties;
import org.apache.iceberg.aws.HttpClientProperties;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import org.apache.iceberg.util.PropertyUtil;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.apache.ApacheHttpClient;
import software.amazon.awssdk.http.apache.ProxyConfiguration;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sqs.SqsClient;
import software.amazon.awssdk.services.sqs.SqsClientBuilder;

/** Builds the client for a queue: its address from the URL, its credentials from the catalog. */
final class SqsClients {
  private static final Duration CONNECT_WAIT = Duration.ofSeconds(10);

  /** As in sqs.eu-west-1.amazonaws.com, a VPC endpoint's name, or the old eu-west-1.queue.…. */
  private static final Pattern REGION_IN_HOST =
      Pattern.compile("(?:^|\\.)([a-z]{2,4}(?:-[a-z]+)+-\\d+)\\.");

  private SqsClients() {}

  /**
   * @param readWait must be longer than a long poll
   */
  static SqsClient open(URI queue, ConfiguredCatalog catalog, Duration readWait) {
    // Only these, since the catalog's other secrets are none of the queue's business.
    Map<String, String> properties =
        Secrets.resolveAll(
            PropertyUtil.filterProperties(
                catalog.properties(), key -> key.matches("(client|http-client|s3)\\..*")));
    ApacheHttpClient.Builder http =
        ApacheHttpClient.builder().connectionTimeout(CONNECT_WAIT).socketTimeout(readWait);
    String proxy = properties.get(HttpClientProperties.PROXY_ENDPOINT);
    if (proxy != null) {
      http.proxyConfiguration(ProxyConfiguration.builder().endpoint(URI.create(proxy)).build());
    }
    SqsClientBuilder client =
        SqsClient.builder()
            .endpointOverride(queue.resolve("/"))
            // Not Iceberg's shared HTTP client: closing ours is what ends a long poll.
            .httpClientBuilder(http)
            .credentialsProvider(credentials(properties))
            .overrideConfiguration(
                settings -> settings.retryStrategy(AwsRetryStrategy.doNotRetry()));
    String region = region(queue, properties);
    return (region == null ? client : client.region(Region.of(region))).build();
  }

  /** Null leaves it to the SDK's own chain. */
  static @Nullable String region(URI queue, Map<String, String> properties) {
    Matcher named = REGION_IN_HOST.matcher(queue.getHost());
    return named.find() ? named.group(1) : properties.get(AwsClientProperties.CLIENT_REGION);
  }

  /** The catalog's role; else its storage's keys or provider; else the SDK's chain. */
  private static AwsCredentialsProvider credentials(Map<String, String> properties) {
    Map<String, String> own = new HashMap<>(properties);
    // What a catalog vends is good for a table's files only.
    own.remove(AwsClientProperties.REFRESH_CREDENTIALS_ENDPOINT);
    if (own.containsKey(AwsProperties.CLIENT_ASSUME_ROLE_ARN)) {
      own.remove(AwsClientProperties.CLIENT_CREDENTIALS_PROVIDER);
      return SharedAwsCredentials.create(own);
    }
    SharedAwsCredentials.install(own);
    return new AwsClientProperties(own)
        .credentialsProvider(
            own.get(S3FileIOProperties.ACCESS_KEY_ID),
            own.get(S3FileIOProperties.SECRET_ACCESS_KEY),
            own.get(S3FileIOProperties.SESSION_TOKEN));
  }
}
