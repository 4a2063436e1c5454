package dev.bergwatch.connectors.notification;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.detect.Hint;
import dev.bergwatch.connectors.notification.NotificationSettings.Source;
import java.util.List;
import java.util.stream.Stream;

/** Polaris's events. They name a principal but no version, so they never give a claim. */
final class PolarisFormat {
  static final String CATALOG_NAME = "catalog-name";
  static final String REALM = "realm";

  private PolarisFormat() {}

  static List<Hint> read(JsonNode json, Source source) {
    String type = Fields.text(json, "event_type");
    if (!source.admits(REALM, Fields.optionalText(json, "realm_id"))
        || !source.admits(CATALOG_NAME, Fields.optionalText(json, "catalog_name"))) {
      return List.of();
    }
    return switch (type) {
      case "AFTER_UPDATE_TABLE" -> List.of(Hint.of(name(json, source), null));
      case "AFTER_CREATE_TABLE", "AFTER_REGISTER_TABLE", "AFTER_DROP_TABLE" ->
          List.of(lifecycle(name(json, source)));
      case "AFTER_RENAME_TABLE" ->
          Stream.of("source", "destination")
              .map(end -> lifecycle(Fields.name(source, Fields.texts(json, end))))
              .toList();
      // Reads are published too, our own polls among them.
      default -> List.of();
    };
  }

  private static TableName name(JsonNode json, Source source) {
    return Fields.name(source, Fields.texts(json, "namespace"), Fields.text(json, "table_name"));
  }

  private static Hint lifecycle(TableName name) {
    return new Hint(name.catalog(), name, null, null, true, null);
  }
}
