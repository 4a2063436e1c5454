package dev.bergwatch.connectors.delta;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.manifest.BlockWorker;
import dev.bergwatch.connectors.manifest.ColumnTotals;
import dev.bergwatch.connectors.manifest.FileJson;
import dev.bergwatch.connectors.manifest.ManifestEntry;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventTemplate;
import dev.bergwatch.model.event.Fingerprint;
import dev.bergwatch.model.value.TextBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Encodes and sums the chosen entries in its share of one manifest's blocks. */
final class FileWorker implements BlockWorker {
  /** What is held for a file beside its event and its partition's text. */
  private static final int FILE_BYTES = 200;

  private final ManifestSelection selection;
  private final FileJson json;
  private final @Nullable Encoding encoding;
  private final Sums sums;
  private final @Nullable ColumnTotals columns;
  private final TextBuffer text = new TextBuffer();
  private final List<Held> held = new ArrayList<>();

  /** What a manifest's file events have in common, and where they go. */
  record Encoding(EventTemplate template, Fingerprint ids, Consumer<Event> out) {}

  /**
   * Where files are counted, in order.
   *
   * @param columns null if their statistics are not wanted
   */
  record Sums(Consumer<PartitionTotals.File> partitions, @Nullable ColumnTotals columns) {
    static final Sums NONE = new Sums(file -> {}, null);
  }

  private record Held(
      PartitionTotals.File file, @Nullable Event event, @Nullable Long rowIdInBlock) {}

  /** Without an encoding it makes no events. */
  FileWorker(ManifestSelection selection, FileJson json, @Nullable Encoding encoding, Sums sums) {
    this.selection = selection;
    this.json = json;
    this.encoding = encoding;
    this.sums = sums;
    this.columns = sums.columns() == null ? null : sums.columns().newPart();
  }

  @Override
  public int add(ManifestEntry entry) {
    if (!selection.includes().test(entry)) {
      return 0;
    }
    if (columns != null) {
      columns.add(json, entry);
    }
    text.truncate(0);
    json.writePartition(entry, text);
    PartitionTotals.File file =
        PartitionTotals.File.of(selection.manifest().specId(), text.toString(), entry);
    int bytes = FILE_BYTES + text.length();
    Event event = null;
    if (encoding != null) {
      text.truncate(0);
      json.write(entry, text);
      event =
          encoding
              .template()
              .event(encoding.ids().item(entry.position()), text.array(), 0, text.length());
      bytes += event.json().length;
    }
    held.add(new Held(file, event, entry.rowIdInBlock()));
    return bytes;
  }

  @Override
  public void drain(long blockFirstRowId) {
    for (Held each : held) {
      Event event = each.event();
      if (encoding != null && event != null) {
        Long rowId = each.rowIdInBlock();
        encoding
            .out()
            .accept(
                rowId == null ? event : FileJson.withFirstRowId(event, blockFirstRowId + rowId));
      }
      sums.partitions().accept(each.file());
    }
    held.clear();
    if (columns != null) {
      requireNonNull(sums.columns()).takeFrom(columns);
    }
  }
}
