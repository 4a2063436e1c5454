package dev.bergwatch.connectors.notification;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.detect.Hint;
import dev.bergwatch.connectors.notification.NotificationSettings.Source;
import dev.bergwatch.model.event.AuthorClaim;
import dev.bergwatch.model.event.VersionAttributed.Evidence;
import java.util.List;

/** A writer's own hook: {@code table}, and optionally {@code metadata_file} and {@code actor}. */
final class PlainFormat {
  private PlainFormat() {}

  static List<Hint> read(JsonNode json, Source source) {
    // The list is for names that hold a dot.
    List<String> parts =
        json.path("table").isArray()
            ? Fields.texts(json, "table")
            : List.of(Fields.text(json, "table").split("\\.", -1));
    TableName name = Fields.name(source, parts);
    String actor = Fields.optionalText(json, "actor");
    String file = Fields.optionalText(json, "metadata_file");
    if (file == null) {
      return List.of(Hint.of(name, null));
    }
    AuthorClaim claim = Fields.claim(actor, Evidence.HOOK, Fields.fileName(file));
    return List.of(new Hint(source.catalog(), name, null, Fields.location(file), false, claim));
  }
}
