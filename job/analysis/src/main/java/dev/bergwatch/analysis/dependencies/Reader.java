package dev.bergwatch.analysis.dependencies;

import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.model.event.ColumnRead;
import dev.bergwatch.model.event.ViewInfo;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * A view, or a table whose commits name their inputs.
 *
 * @param location of a table, by which other commits may name it
 * @param inputs full names, and of a table also locations
 * @param reads of a view
 * @param properties of a view, for the labels of an alert
 */
public record Reader(
    String id,
    String name,
    @Nullable String location,
    boolean view,
    List<String> inputs,
    List<ColumnRead> reads,
    Map<String, String> properties,
    AtomicReference<byte @Nullable []> encoded) {

  public static final StateCodec<Reader> CODEC =
      StateCodec.of("view's inputs", Reader::write, Reader::read).caching(Reader::encoded);

  public static Reader ofView(String id, String name, ViewInfo view) {
    return new Reader(
        id,
        name,
        null,
        true,
        view.inputs(),
        view.reads(),
        view.properties(),
        new AtomicReference<>());
  }

  public static Reader ofTable(
      String id, String name, @Nullable String location, List<String> inputs) {
    return new Reader(
        id, name, location, false, inputs, List.of(), Map.of(), new AtomicReference<>());
  }

  /** Whether its SQL names this column of an input, or a field within it. */
  boolean readsColumn(String input, String path) {
    return reads.stream()
        .filter(read -> read.column().equals(path) || read.column().startsWith(path + "."))
        .anyMatch(read -> read.inputs().stream().anyMatch(input::equalsIgnoreCase));
  }

  private void write(StateWriter out) {
    out.text(id).text(name).optionalText(location).flag(view).list(inputs, StateWriter::text);
    out.list(reads, (to, read) -> to.text(read.column()).list(read.inputs(), StateWriter::text));
    out.map(properties, StateWriter::text);
  }

  private static Reader read(StateReader in) {
    // Many columns name each input.
    Map<List<String>, List<String>> shared = new HashMap<>();
    return new Reader(
        in.text(),
        in.text(),
        in.optionalText(),
        in.flag(),
        in.list(StateReader::text),
        in.list(
            from ->
                new ColumnRead(
                    from.text(),
                    shared.computeIfAbsent(from.list(StateReader::text), inputs -> inputs))),
        in.map(StateReader::text),
        new AtomicReference<>());
  }
}
