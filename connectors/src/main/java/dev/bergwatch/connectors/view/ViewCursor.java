package dev.bergwatch.connectors.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.model.digest.PropertyValue;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.ViewInfo;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far a view has been reported, and all that is needed to tell what changes next.
 *
 * @param id fixed when the view is first seen; also the salt of its hashes
 * @param files hashes of the last few metadata files' names, to recognise a stale read
 * @param settled the settings under which all of {@code metadataFile} has been reported; empty
 *     while some of its versions have not
 * @param epoch counts rewinds, after which a version may be reported again
 * @param definition a hash of the SQL, the defaults and the schema, before any masking
 * @param historyEndMs older versions are history; zero once the present has been reached
 */
record ViewCursor(
    String id,
    TableName name,
    String uuid,
    @Nullable String metadataFile,
    List<Long> files,
    String settled,
    ViewLog.Entry entry,
    int epoch,
    long historyEndMs,
    String definition,
    Map<String, PropertyValue> properties,
    ViewInfo view) {

  static final StateCodec<ViewCursor> CODEC =
      StateCodec.of("view", ViewCursor::write, ViewCursor::read);

  EventScope scope(long timeMs, String occasion) {
    return new EventScope(
        id, name.catalog(), name.subject(), uuid, metadataFile, timeMs, epoch + "/" + occasion);
  }

  ViewCursor renamed(TableName to) {
    return new ViewCursor(
        id,
        to,
        uuid,
        metadataFile,
        files,
        settled,
        entry,
        epoch,
        historyEndMs,
        definition,
        properties,
        view);
  }

  private void write(StateWriter out) {
    out.text(id).text(name.catalog()).list(name.parts(), StateWriter::text).text(uuid);
    out.optionalText(metadataFile).list(files, StateWriter::bits).text(settled);
    out.number(entry.timeMs()).number(entry.versionId()).number(entry.occurrence());
    out.number(epoch).number(historyEndMs).text(definition);
    out.map(properties, (to, value) -> to.text(value.text()).flag(value.masked()));
    // Its JSON is a contract of its own.
    out.text(new String(EventJson.bytes(view), UTF_8));
  }

  private static ViewCursor read(StateReader in) {
    return new ViewCursor(
        in.text(),
        new TableName(in.text(), in.list(StateReader::text)),
        in.text(),
        in.optionalText(),
        in.list(StateReader::bits),
        in.text(),
        new ViewLog.Entry(in.number(), in.integer(), in.integer()),
        in.integer(),
        in.number(),
        in.text(),
        in.map(from -> new PropertyValue(from.text(), from.flag())),
        EventJson.mapper().convertValue(EventJson.tree(in.text()), ViewInfo.class));
  }
}
