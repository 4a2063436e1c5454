package dev.bergwatch.connectors.notification;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.detect.Hint;
import dev.bergwatch.connectors.notification.NotificationSettings.Source;
import dev.bergwatch.model.event.AuthorClaim;
import dev.bergwatch.model.event.VersionAttributed.Evidence;
import java.util.List;

/** What EventBridge says of Glue's catalog: its state changes, and CloudTrail's record of calls. */
final class GlueFormat {
  static final String ACCOUNT = "account";

  private GlueFormat() {}

  static List<Hint> read(JsonNode json, Source source) {
    String type = Fields.text(json, "detail-type");
    if (!source.admits(ACCOUNT, Fields.optionalText(json, "account"))) {
      return List.of();
    }
    JsonNode detail = json.path("detail");
    String change = detail.path("typeOfChange").asText();
    return switch (type) {
      // The other changes are to partitions, which Glue does not keep for an Iceberg table.
      case "Glue Data Catalog Table State Change" ->
          change.equals("UpdateTable")
              ? List.of(Hint.of(name(source, detail, Fields.text(detail, "tableName")), null))
              : List.of();
      case "Glue Data Catalog Database State Change" ->
          change.endsWith("Table")
              ? lifecycle(source, detail, Fields.texts(detail, "changedTables"))
              : List.of();
      case "AWS API Call via CloudTrail" -> call(detail, source);
      default -> List.of();
    };
  }

  private static List<Hint> call(JsonNode detail, Source source) {
    JsonNode request = detail.path("requestParameters");
    // A call with an error lost its race. CloudTrail leaves out a request of over 100 KB.
    if (!detail.path("eventSource").asText().equals("glue.amazonaws.com")
        || detail.hasNonNull("errorCode")
        || !request.has("databaseName")) {
      return List.of();
    }
    return switch (detail.path("eventName").asText()) {
      case "UpdateTable" -> List.of(update(detail, request, source));
      // No claim: a rename or a registration also creates a table, on someone else's file.
      case "CreateTable" ->
          lifecycle(source, request, List.of(Fields.text(request, "tableInput.name")));
      case "DeleteTable" -> lifecycle(source, request, List.of(Fields.text(request, "name")));
      case "BatchDeleteTable" ->
          lifecycle(source, request, Fields.texts(request, "tablesToDelete"));
      default -> List.of();
    };
  }

  private static Hint update(JsonNode detail, JsonNode request, Source source) {
    TableName name = name(source, request, Fields.text(request, "tableInput.name"));
    String file = Fields.optionalText(request, "tableInput.parameters.metadata_location");
    if (file == null) {
      return Hint.of(name, null);
    }
    String actor = Fields.optionalText(detail, "userIdentity.arn");
    AuthorClaim claim = Fields.claim(actor, Evidence.CLOUDTRAIL, Fields.fileName(file));
    return new Hint(source.catalog(), name, null, Fields.location(file), false, claim);
  }

  private static List<Hint> lifecycle(Source source, JsonNode holder, List<String> tables) {
    return tables.stream()
        .limit(Inbox.MAX_HINTS_PER_MESSAGE)
        .map(
            table ->
                new Hint(source.catalog(), name(source, holder, table), null, null, true, null))
        .toList();
  }

  private static TableName name(Source source, JsonNode holder, String table) {
    return Fields.name(source, List.of(Fields.text(holder, "databaseName"), table));
  }
}
