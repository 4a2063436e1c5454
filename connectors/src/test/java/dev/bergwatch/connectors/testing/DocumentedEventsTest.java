package dev.bergwatch.connectors.testing;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** Keeps the samples of {@code docs/events.md} valid and complete. */
class DocumentedEventsTest {
  private static final Pattern WHOLE_EVENT =
      Pattern.compile("(?s)```json\n(\\{\"specversion.*?)```");

  @Test
  void everyTypeOfTheSchemaHasAValidSample() throws IOException {
    String page = Files.readString(Checkout.resolve("docs/events.md"));
    JsonNode whole =
        EventSchemas.check(WHOLE_EVENT.matcher(page).results().findFirst().orElseThrow().group(1));
    List<String> documented = new ArrayList<>();
    for (String section : page.split("\n### ")) {
      String heading = section.lines().findFirst().orElseThrow();
      for (String type :
          heading.startsWith("`") ? heading.replace("`", "").split(", ") : new String[0]) {
        ObjectNode data = (ObjectNode) EventJson.tree(section.split("```(json)?")[1]);
        ObjectNode event = whole.<ObjectNode>deepCopy().put("type", "bergwatch." + type);
        EventSchemas.check(
            event.<ObjectNode>set("data", data.putNull("table_uuid").putNull("metadata_file")));
        documented.add("bergwatch." + type);
      }
    }
    JsonNode schema =
        EventJson.tree(Files.readString(Checkout.resolve("docs/schemas/events.schema.json")));
    assertThat(documented)
        .containsExactlyInAnyOrderElementsOf(
            schema.at("/properties/type/enum").valueStream().map(JsonNode::asText).toList());
  }
}
