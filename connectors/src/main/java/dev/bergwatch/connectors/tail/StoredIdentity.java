package dev.bergwatch.connectors.tail;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import org.jspecify.annotations.Nullable;

/** Which table a stored value is about. The id is left out if the name and the UUID give it. */
public record StoredIdentity(String id, TableName name, @Nullable String uuid) {
  public void write(StateWriter out) {
    CursorFormat.writeName(out, name);
    out.optionalText(id.equals(name.tableId(uuid, 0)) ? null : id).optionalText(uuid);
  }

  public static StoredIdentity read(StateReader in) {
    TableName name = CursorFormat.readName(in);
    String id = in.optionalText();
    String uuid = in.optionalText();
    return new StoredIdentity(id == null ? name.tableId(uuid, 0) : id, name, uuid);
  }
}
