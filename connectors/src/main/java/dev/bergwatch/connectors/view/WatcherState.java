package dev.bergwatch.connectors.view;

import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import java.util.List;
import java.util.Map;

/**
 * The watcher's part of a checkpoint, but for its views, which are stored one by one.
 *
 * @param undescribed the ids of the views that the command {@code describeId} has yet to describe
 */
public record WatcherState(
    Map<String, CatalogProgress> catalogs,
    Outbox.State outbox,
    String describeId,
    List<String> undescribed) {

  public static final WatcherState EMPTY =
      new WatcherState(Map.of(), Outbox.State.EMPTY, "", List.of());

  public static final StateCodec<WatcherState> CODEC =
      StateCodec.of("progress with views", WatcherState::write, WatcherState::read);

  /** Of one view, which the watcher holds as these bytes. */
  public static final StateCodec<byte[]> VIEW_CODEC = ViewCursor.CODEC.encoded();

  private void write(StateWriter out) {
    outbox.write(out.map(catalogs, CatalogProgress::write));
    out.text(describeId).list(undescribed, StateWriter::text);
  }

  private static WatcherState read(StateReader in) {
    return new WatcherState(
        in.map(CatalogProgress::read),
        Outbox.State.read(in),
        in.text(),
        in.list(StateReader::text));
  }
}
