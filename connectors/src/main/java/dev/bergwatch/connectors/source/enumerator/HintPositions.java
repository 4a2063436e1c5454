package dev.bergwatch.connectors.source.enumerator;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import java.util.Map;

/**
 * Where hints go on from after a restore, so that changes made meanwhile are found first, and keep
 * their authors.
 *
 * @param topics offsets, by the name of the source of notifications
 * @param commitLogs a Nessie hash, by catalog
 */
public record HintPositions(Map<String, String> topics, Map<String, String> commitLogs) {
  public static final HintPositions NONE = new HintPositions(Map.of(), Map.of());

  void write(StateWriter out) {
    out.map(topics, StateWriter::text).map(commitLogs, StateWriter::text);
  }

  static HintPositions read(StateReader in) {
    return new HintPositions(in.map(StateReader::text), in.map(StateReader::text));
  }
}
