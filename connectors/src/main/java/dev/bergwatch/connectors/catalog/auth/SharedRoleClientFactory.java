package dev.bergwatch.connectors.catalog.auth;

import java.util.Map;
import org.apache.iceberg.aws.AssumeRoleAwsClientFactory;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.regions.Region;

/**
 * Iceberg's factory, but its clients share one session of the role rather than each assuming it.
 * Public only because Iceberg loads it by name.
 */
@SuppressWarnings("serial") // Never shipped: catalogs are opened where they are used.
public final class SharedRoleClientFactory extends AssumeRoleAwsClientFactory {
  private Map<String, String> properties = Map.of();

  @Override
  public void initialize(Map<String, String> settings) {
    super.initialize(settings);
    this.properties = settings;
  }

  @Override
  @SuppressWarnings("rawtypes") // As in the method that it overrides.
  protected <T extends AwsClientBuilder & AwsSyncClientBuilder> T applyAssumeRoleConfigurations(
      T builder) {
    builder
        .credentialsProvider(SharedAwsCredentials.ofRole(properties))
        .region(Region.of(region()));
    return builder;
  }
}
