package dev.bergwatch.analysis.anomalies;

import dev.bergwatch.analysis.feed.Findings;
import dev.bergwatch.analysis.feed.Findings.Finding;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.model.event.ColumnTotal;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.event.SnapshotInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Hashes of the column totals of a table's last appends, which show a load that came twice. */
final class RecentLoads {
  private static final int MAX_LOADS = 50;

  /** With more repeated bounds among the recent loads, this table's loads simply look alike. */
  private static final int MAX_REPEATS = 2;

  private record Load(long snapshotId, long bounds, long counts) {}

  private final List<Load> loads = new ArrayList<>();

  void add(SnapshotInfo append, Findings findings) {
    List<ColumnTotal> columns = append.columnsOrNone();
    // Where each column is constant, as in a single row, equal totals are too likely.
    if (columns.stream().allMatch(column -> Objects.equals(column.lower(), column.upper()))) {
      return;
    }
    long bounds =
        Fingerprint.of(
                columns.stream().flatMap(c -> Stream.of(c.id(), c.lower(), c.upper())).toArray())
            .high();
    long counts =
        Fingerprint.of(append.rowsAdded(), columns.stream().map(ColumnTotal::nulls).toList())
            .high();
    long repeats = loads.size() - loads.stream().mapToLong(Load::bounds).distinct().count();
    boolean varied = repeats <= MAX_REPEATS && 2 * repeats < loads.size();
    loads.stream()
        .filter(load -> varied && load.bounds() == bounds && load.counts() == counts)
        .findFirst()
        .ifPresent(first -> findings.happened(repeated(append, first)));
    loads.add(new Load(Long.parseLong(append.snapshotId()), bounds, counts));
    loads.subList(0, Math.max(0, loads.size() - MAX_LOADS)).clear();
  }

  /** Rows have left the table, so to load them again may be right. */
  void forget() {
    loads.clear();
  }

  private static Finding repeated(SnapshotInfo append, Load first) {
    return new Finding(
        "duplicate load",
        "Snapshot %s looks like a second commit of snapshot %s: both add %s, with the same nulls and bounds in every column"
            .formatted(
                append.snapshotId(),
                first.snapshotId(),
                Text.count(Objects.requireNonNullElse(append.rowsAdded(), 0L), "row")),
        Long.toString(first.snapshotId()),
        append.snapshotId());
  }

  void write(StateWriter out) {
    out.list(
        loads, (to, load) -> to.bits(load.snapshotId()).bits(load.bounds()).bits(load.counts()));
  }

  void read(StateReader in) {
    loads.addAll(in.list(from -> new Load(from.bits(), from.bits(), from.bits())));
  }
}
