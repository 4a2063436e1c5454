package dev.bergwatch.connectors.tail;

import dev.bergwatch.model.digest.Definition;
import dev.bergwatch.model.digest.SchemaDiff;
import dev.bergwatch.model.digest.SchemaJson;
import dev.bergwatch.model.event.FieldChange;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The table that last held a name. Its schema is null if it could never be read. */
public record Predecessor(@Nullable String uuid, @Nullable String schemaJson)
    implements Serializable {

  /** What those who query the name see change. */
  public List<FieldChange> schemaChangesTo(Definition successor) {
    return schemaJson == null
        ? List.of()
        : SchemaDiff.byName(SchemaJson.parse(schemaJson), successor.schema());
  }
}
