package dev.bergwatch.connectors.catalog.auth;

import static org.apache.iceberg.aws.AwsClientProperties.CLIENT_CREDENTIALS_PROVIDER;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.bergwatch.connectors.http.RestDeadline;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.iceberg.aws.AssumeRoleAwsClientFactory;
import org.apache.iceberg.aws.AwsClientProperties;
import org.apache.iceberg.aws.AwsProperties;
import org.apache.iceberg.aws.HttpClientProperties;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import org.apache.iceberg.aws.s3.VendedCredentialsProvider;
import org.apache.iceberg.util.PropertyUtil;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.profiles.ProfileFileSupplier;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import software.amazon.awssdk.services.sts.model.AssumeRoleRequest;
import software.amazon.awssdk.utils.Lazy;
import software.amazon.awssdk.utils.SdkAutoCloseable;

/**
 * AWS credentials that the whole process shares. Iceberg builds a new provider for each signed
 * request and each changed table, and a new provider starts by calling STS or the instance's
 * credentials service. This one is not closeable, since Iceberg would close it for everyone.
 *
 * <p>Public only because Iceberg loads it by name.
 */
public final class SharedAwsCredentials implements AwsCredentialsProvider {
  private static final int MAX_ROLES = 64;

  /** It follows the profile files, where another program may keep fresh keys. */
  private static final SharedAwsCredentials CHAIN =
      new SharedAwsCredentials(
          new Lazy<>(
              () ->
                  DefaultCredentialsProvider.builder()
                      .profileFile(ProfileFileSupplier.defaultSupplier())
                      .build()));

  private static final Cache<Map<String, String>, SharedAwsCredentials> ROLES =
      Caffeine.newBuilder().maximumSize(MAX_ROLES).executor(Runnable::run).build();

  private final Lazy<AwsCredentialsProvider> source;

  private SharedAwsCredentials(Lazy<AwsCredentialsProvider> source) {
    this.source = source;
  }

  /** Has a catalog and its storage use shared credentials, where they would each get their own. */
  public static void install(Map<String, String> properties) {
    properties.replace(
        AwsProperties.CLIENT_FACTORY,
        AssumeRoleAwsClientFactory.class.getName(),
        SharedRoleClientFactory.class.getName());
    if (properties.putIfAbsent(CLIENT_CREDENTIALS_PROVIDER, SharedAwsCredentials.class.getName())
        == null) {
      // For SigV4, Iceberg hands a provider only the properties under this prefix.
      roleSettings(properties)
          .forEach((key, value) -> properties.put(CLIENT_CREDENTIALS_PROVIDER + "." + key, value));
    }
  }

  /** Iceberg calls this for a SigV4 session, and with all properties for a storage client. */
  public static AwsCredentialsProvider create(Map<String, String> properties) {
    if (properties.containsKey(CLIENT_CREDENTIALS_PROVIDER)) {
      return forStorage(properties);
    }
    return properties.containsKey(AwsProperties.CLIENT_ASSUME_ROLE_ARN)
        ? ofRole(properties)
        : CHAIN;
  }

  static AwsCredentialsProvider ofRole(Map<String, String> properties) {
    return ROLES.get(
        roleSettings(properties),
        settings -> new SharedAwsCredentials(new Lazy<>(() -> assumeRole(settings))));
  }

  @Override
  public AwsCredentials resolveCredentials() {
    return source.getValue().resolveCredentials();
  }

  /**
   * Iceberg puts a named provider before keys that are set or vended, so it is asked without one.
   */
  private static AwsCredentialsProvider forStorage(Map<String, String> properties) {
    Map<String, String> others = new HashMap<>(properties);
    others.remove(CLIENT_CREDENTIALS_PROVIDER);
    others.values().removeIf(Objects::isNull);
    AwsCredentialsProvider chosen =
        new AwsClientProperties(others)
            .credentialsProvider(
                others.get(S3FileIOProperties.ACCESS_KEY_ID),
                others.get(S3FileIOProperties.SECRET_ACCESS_KEY),
                others.get(S3FileIOProperties.SESSION_TOKEN));
    if (chosen instanceof VendedCredentialsProvider vended) {
      return new Vended(vended, RestDeadline.of(others));
    }
    return chosen instanceof DefaultCredentialsProvider ? CHAIN : chosen;
  }

  private static Map<String, String> roleSettings(Map<String, String> properties) {
    return PropertyUtil.filterProperties(
        properties, key -> key.startsWith("client.assume-role.") || key.startsWith("http-client."));
  }

  private static AwsCredentialsProvider assumeRole(Map<String, String> settings) {
    AwsProperties role = new AwsProperties(settings);
    return StsAssumeRoleCredentialsProvider.builder()
        .stsClient(
            StsClient.builder()
                .applyMutation(new HttpClientProperties(settings)::applyHttpClientConfigurations)
                .credentialsProvider(CHAIN)
                .build())
        .refreshRequest(
            AssumeRoleRequest.builder()
                .roleArn(role.clientAssumeRoleArn())
                .roleSessionName(
                    Objects.requireNonNullElseGet(
                        role.clientAssumeRoleSessionName(),
                        () -> "iceberg-aws-" + UUID.randomUUID()))
                .durationSeconds(role.clientAssumeRoleTimeoutSec())
                .externalId(role.clientAssumeRoleExternalId())
                .tags(role.stsClientAssumeRoleTags())
                .build())
        .build();
  }

  /** Keys that the catalog renews, through an HTTP client of the provider's own. */
  private record Vended(VendedCredentialsProvider provider, RestDeadline deadline)
      implements AwsCredentialsProvider, SdkAutoCloseable {
    @Override
    public AwsCredentials resolveCredentials() {
      return deadline.call(provider::resolveCredentials);
    }

    @Override
    public void close() {
      provider.close();
    }
  }
}
