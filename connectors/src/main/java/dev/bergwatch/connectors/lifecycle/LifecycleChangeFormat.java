package dev.bergwatch.connectors.lifecycle;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.connectors.tail.CursorFormat;

/** A change as stored, in format 1. A tag keeps its meaning for good. */
public final class LifecycleChangeFormat {
  private LifecycleChangeFormat() {}

  public static void write(StateWriter out, LifecycleChange change) {
    if (change instanceof LifecycleChange.Renamed renamed) {
      CursorFormat.writeName(out.text("renamed"), renamed.to());
      out.flag(renamed.watched()).optional(renamed.predecessor(), CursorFormat::writePredecessor);
    } else if (change instanceof LifecycleChange.Dropped dropped) {
      out.text("dropped").optionalText(dropped.replacedByUuid());
    } else if (change instanceof LifecycleChange.Failed failed) {
      out.text("failed").text(failed.cause());
    } else {
      out.text(change instanceof LifecycleChange.Released ? "released" : "recovered");
    }
  }

  public static LifecycleChange read(StateReader in) {
    String tag = in.text();
    return switch (tag) {
      case "renamed" ->
          new LifecycleChange.Renamed(
              CursorFormat.readName(in), in.flag(), in.optional(CursorFormat::readPredecessor));
      case "dropped" -> new LifecycleChange.Dropped(in.optionalText());
      case "failed" -> new LifecycleChange.Failed(in.text());
      case "released" -> new LifecycleChange.Released();
      case "recovered" -> new LifecycleChange.Recovered();
      default -> throw new IllegalArgumentException("Unknown change " + tag);
    };
  }
}
