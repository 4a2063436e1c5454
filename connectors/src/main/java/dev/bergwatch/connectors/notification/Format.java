package dev.bergwatch.connectors.notification;

import dev.bergwatch.connectors.detect.Hint;
import dev.bergwatch.connectors.notification.NotificationSettings.Source;
import dev.bergwatch.model.policy.Masking;
import java.util.List;

/** Whose messages a source carries. */
public enum Format {
  PLAIN,
  S3,
  GCS,
  GLUE,
  LAKEKEEPER,
  POLARIS;

  /** The settings that pick one catalog's messages from those of several. */
  public List<String> filters() {
    return switch (this) {
      case PLAIN, S3, GCS -> List.of();
      case GLUE -> List.of(GlueFormat.ACCOUNT);
      case LAKEKEEPER -> List.of(LakekeeperFormat.WAREHOUSE_ID);
      case POLARIS -> List.of(PolarisFormat.CATALOG_NAME, PolarisFormat.REALM);
    };
  }

  public boolean comesBySqs() {
    return this == PLAIN || this == S3 || this == GLUE;
  }

  /**
   * Nothing, for a sound message that is of no use to us.
   *
   * @throws MalformedException if the message is not of this format
   */
  List<Hint> read(Message message, Source source, Masking masking) {
    return switch (this) {
      case PLAIN ->
          message.outOfSns().map(json -> PlainFormat.read(json, source)).orElse(List.of());
      case S3 -> message.outOfSns().map(json -> BucketFormats.s3(json, source)).orElse(List.of());
      case GCS -> BucketFormats.gcs(message, source);
      case GLUE -> message.outOfSns().map(json -> GlueFormat.read(json, source)).orElse(List.of());
      case LAKEKEEPER -> LakekeeperFormat.read(message, source, masking);
      case POLARIS -> PolarisFormat.read(message.json(), source);
    };
  }
}
