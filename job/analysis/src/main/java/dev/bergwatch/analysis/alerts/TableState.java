package dev.bergwatch.analysis.alerts;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.connectors.state.StoredEvent;
import dev.bergwatch.model.event.Event;
import java.util.Map;
import java.util.TreeMap;

/**
 * What the rules remember of one table. It grows with the table's properties and the number of
 * rules, never with its commits.
 */
public final class TableState {
  static final long NEVER = Long.MIN_VALUE;

  /** False until the baseline is seen: nothing is known of the table's properties or data. */
  boolean described;

  /** True from the baseline to the end of its version. */
  boolean inBaseline;

  /** True from a gap in the log to the end of its version. */
  boolean historyLost;

  /** Versions older than this are history. {@link #NEVER} once the present has been reached. */
  long historyEndMs = NEVER;

  /** Zero in state of format 1, until the source next says that the table is current. */
  int formatVersion;

  long baselineMs;
  long lastDataMs = NEVER;

  /** Makes the ids of alerts that no event causes reproducible. */
  String lastEventId = "";

  /** As events show them, so masked; kept whatever the rules, since a restart may add a policy. */
  final Map<String, String> properties = new TreeMap<>();

  /** The standing alerts that are open, by rule or by {@link StandingRules#keyOf}. */
  final Map<String, Event> standing = new TreeMap<>();

  final MainBranchRules main = new MainBranchRules();
  final AlertGrouping grouping = new AlertGrouping();
  final DataRules data = new DataRules();

  /** The time of the last data on {@code main} or, if none is known, of the baseline. */
  long quietSinceMs() {
    return lastDataMs == NEVER ? baselineMs : lastDataMs;
  }

  boolean worthKeeping() {
    return described || grouping.nextEndMs().isPresent();
  }

  void write(StateWriter out) {
    out.flag(described).flag(inBaseline).flag(historyLost);
    out.number(historyEndMs).number(baselineMs).number(lastDataMs).text(lastEventId);
    out.map(properties, StateWriter::text).map(standing, StoredEvent::write);
    main.write(out);
    grouping.write(out);
    out.number(formatVersion);
    data.write(out);
  }

  static TableState read(StateReader in, int format) {
    TableState state = new TableState();
    state.described = in.flag();
    state.inBaseline = in.flag();
    state.historyLost = in.flag();
    state.historyEndMs = in.number();
    state.baselineMs = in.number();
    state.lastDataMs = in.number();
    state.lastEventId = in.text();
    state.properties.putAll(in.map(StateReader::text));
    state.standing.putAll(in.map(StoredEvent::read));
    state.main.read(in, format);
    state.grouping.read(in);
    state.formatVersion = format == 1 ? 0 : in.integer();
    if (format >= 4) {
      state.data.read(in);
    }
    return state;
  }
}
