package dev.bergwatch.connectors.metadata;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.rest.credentials.Credential;
import org.apache.iceberg.rest.credentials.CredentialParser;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.rest.responses.LoadTableResponseParser;
import org.apache.iceberg.util.JsonUtil;
import org.jspecify.annotations.Nullable;

/**
 * A REST catalog's table that Iceberg's own response class would copy and validate again, and might
 * refuse.
 */
public final class ServedTable extends LoadTableResponse {
  private final TableMetadata table;
  private final Map<String, String> settings;
  private final List<Credential> storageCredentials;

  ServedTable(JsonNode response, TableMetadata table) {
    this.table = table;
    Spelling.valuesToText(response.path("config"));
    this.settings =
        response.path("config").isEmpty() ? Map.of() : JsonUtil.getStringMap("config", response);
    List<ObjectNode> vended = Members.of(response.path("storage-credentials"));
    vended.forEach(credential -> Spelling.valuesToText(credential.path("config")));
    this.storageCredentials =
        vended.stream()
            .filter(credential -> !credential.path("config").isEmpty())
            .map(CredentialParser::fromJson)
            .toList();
  }

  /** As {@link MetadataParser#parse}, for a whole response and the metadata in it. */
  public static LoadTableResponse parse(JsonNode response, ObjectNode metadata) {
    try {
      LoadTableResponse parsed = LoadTableResponseParser.fromJson(response);
      if (MetadataParser.isComplete(parsed.tableMetadata())) {
        return parsed;
      }
    } catch (RuntimeException refused) {
      // The second attempt has the last word.
    }
    return new ServedTable(
        response, MetadataParser.parse(response.path("metadata-location").textValue(), metadata));
  }

  @Override
  public void validate() {}

  @Override
  public @Nullable String metadataLocation() {
    return table.metadataFileLocation();
  }

  @Override
  public TableMetadata tableMetadata() {
    return table;
  }

  @Override
  public Map<String, String> config() {
    return settings;
  }

  @Override
  public List<Credential> credentials() {
    return storageCredentials;
  }
}
