package dev.bergwatch.analysis.lineage;

import dev.bergwatch.model.event.Event;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What {@code replay --format openlineage} prints. */
public final class LineageReplay {
  private final TableLineage lineage;
  private final Consumer<byte[]> out;
  private @Nullable TableShape shape;

  private LineageReplay(Catalogs catalogs, Consumer<byte[]> out) {
    this.lineage = new TableLineage(catalogs, true);
    this.out = out;
  }

  /**
   * Derives the feed from one table's history.
   *
   * @param history plays the table's events, without the file-level ones, to a consumer
   * @param out takes one JSON line at a time
   */
  public static void run(
      Catalogs catalogs, Consumer<Consumer<Event>> history, Consumer<byte[]> out) {
    history.accept(new LineageReplay(catalogs, out)::accept);
  }

  private void accept(Event event) {
    if (TableLineage.concerns(event.type())) {
      shape = lineage.accept(shape, event, run -> out.accept(run.json()));
    }
  }
}
