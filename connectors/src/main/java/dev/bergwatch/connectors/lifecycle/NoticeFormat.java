package dev.bergwatch.connectors.lifecycle;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.connectors.tail.CursorFormat;

/** A notice as stored, in format 1. A tag keeps its meaning for good. */
public final class NoticeFormat {
  private NoticeFormat() {}

  public static void write(StateWriter out, Notice notice) {
    if (notice instanceof Notice.Renamed renamed) {
      CursorFormat.writeName(out.text("renamed"), renamed.to());
      out.flag(renamed.watched()).optional(renamed.predecessor(), CursorFormat::writePredecessor);
    } else if (notice instanceof Notice.Dropped dropped) {
      out.text("dropped").optionalText(dropped.replacedByUuid());
    } else if (notice instanceof Notice.Failed failed) {
      out.text("failed").text(failed.cause());
    } else {
      out.text(notice instanceof Notice.Released ? "released" : "recovered");
    }
  }

  public static Notice read(StateReader in) {
    String tag = in.text();
    return switch (tag) {
      case "renamed" ->
          new Notice.Renamed(
              CursorFormat.readName(in), in.flag(), in.optional(CursorFormat::readPredecessor));
      case "dropped" -> new Notice.Dropped(in.optionalText());
      case "failed" -> new Notice.Failed(in.text());
      case "released" -> new Notice.Released();
      case "recovered" -> new Notice.Recovered();
      default -> throw new IllegalArgumentException("Unknown notice " + tag);
    };
  }
}
