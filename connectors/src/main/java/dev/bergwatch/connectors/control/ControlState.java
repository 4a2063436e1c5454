package dev.bergwatch.connectors.control;

import dev.bergwatch.connectors.control.CommandSource.Position;
import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.connectors.state.StoredEvent;
import dev.bergwatch.connectors.state.StoredSilence;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.Silence;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What the enumerator stores about commands.
 *
 * @param position null until the job has listened for any
 * @param taken how many commands there have been, which numbers them
 * @param recent the ids of the last commands, to know a repeat
 * @param open the commands whose answers are not known to be out, oldest first
 * @param inventories the numbers of those that no reader is known to have stored, by table id
 * @param description the latest, which tables that are not yet described still owe
 */
public record ControlState(
    @Nullable Position position,
    long taken,
    List<String> recent,
    List<Silence> silences,
    List<Open> open,
    Map<String, Long> inventories,
    @Nullable Description description) {
  public static final ControlState NONE =
      new ControlState(null, 0, List.of(), List.of(), List.of(), Map.of(), null);

  public static final StateCodec<ControlState> CODEC =
      StateCodec.of("list of commands", ControlState::write, ControlState::read);

  /**
   * A command on its way through the job.
   *
   * @param signal goes out first. Null once a checkpoint holds it, and so the command's effect.
   */
  public record Open(String commandId, @Nullable Event signal, Event answer) {
    Event next() {
      return signal == null ? answer : signal;
    }
  }

  /** A {@code describe} command. */
  public record Description(long number, String commandId) implements Serializable {}

  private void write(StateWriter out) {
    out.optional(
        position,
        (to, at) ->
            to.text(at.source()).number(at.sinceMs()).map(at.offsets(), StateWriter::number));
    out.number(taken).list(recent, StateWriter::text).list(silences, StoredSilence::write);
    out.list(
        open,
        (to, each) ->
            StoredEvent.write(
                to.text(each.commandId).optional(each.signal, StoredEvent::write), each.answer));
    out.map(inventories, StateWriter::number);
    out.optional(description, (to, last) -> to.number(last.number).text(last.commandId));
  }

  private static ControlState read(StateReader in) {
    return new ControlState(
        in.optional(
            from -> new Position(from.text(), from.number(), from.map(StateReader::number))),
        in.number(),
        in.list(StateReader::text),
        in.list(StoredSilence::read),
        in.list(
            from ->
                new Open(from.text(), from.optional(StoredEvent::read), StoredEvent.read(from))),
        in.map(StateReader::number),
        in.optional(from -> new Description(from.number(), from.text())));
  }
}
