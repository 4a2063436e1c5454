package dev.bergwatch.console.web;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import dev.bergwatch.analysis.html.Html;
import dev.bergwatch.analysis.html.Timeline;
import dev.bergwatch.analysis.text.ChangeWords;
import dev.bergwatch.analysis.text.DescribedChange;
import dev.bergwatch.analysis.text.TableSize;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.console.query.Change;
import dev.bergwatch.console.query.ChangeQuery;
import dev.bergwatch.console.query.Growth;
import dev.bergwatch.console.query.Page;
import dev.bergwatch.console.query.Paging;
import dev.bergwatch.console.query.TableItem;
import dev.bergwatch.console.store.Kind;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventType;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jdbi.v3.core.Handle;
import org.jspecify.annotations.Nullable;

/**
 * The timeline of a table, from what the console has stored.
 *
 * @param html null if it has nothing
 * @param sampled whether some of a long history is left out
 */
public record TableChart(@Nullable Html html, boolean sampled) {
  private static final int MAX_MARKS = 300;

  /** Commits are marked from the table's sizes, which are much smaller than their events. */
  private static final Set<EventType> MARKED =
      EnumSet.of(
          EventType.TABLE_CREATED,
          EventType.TABLE_DISCOVERED,
          EventType.TABLE_RENAMED,
          EventType.TABLE_DROPPED,
          EventType.TABLE_FAILED,
          EventType.TABLE_CHANGED,
          EventType.PROPERTY_CHANGED,
          EventType.SCHEMA_CHANGED,
          EventType.PARTITION_SPEC_CHANGED,
          EventType.SORT_ORDER_CHANGED,
          EventType.REF_CHANGED);

  static TableChart of(Handle handle, TableItem table) {
    Growth growth = Growth.of(handle, table.id());
    Page<Change> changes =
        ChangeQuery.notable(List.of(table.id())).only(MARKED).page(handle, Paging.first(MAX_MARKS));
    List<Timeline.Mark> marks = new ArrayList<>();
    List<Timeline.Size> sizes = new ArrayList<>();
    for (Growth.Move move : growth.moves()) {
      sizes.add(new Timeline.Size(move.atMs(), move.size()));
      if (move.operation() != null) {
        marks.add(mark(move.atMs(), move.operation(), table));
      }
    }
    for (Change change : Lists.reverse(changes.items())) {
      boolean ofConsole = change.type().equals(Kind.CONSOLE_GAP);
      if (!ofConsole || (!sizes.isEmpty() && change.atMs() >= sizes.get(0).timeMs())) {
        marks.add(mark(change));
        if (ofConsole || losesVersions(change)) {
          breakAt(sizes, ofConsole ? change.atMs() + 1 : change.atMs());
        }
      }
    }
    return new TableChart(
        marks.isEmpty() && sizes.isEmpty() ? null : new Timeline(marks, sizes).render(),
        growth.sampled() || changes.nextCursor() != null);
  }

  private static boolean losesVersions(Change change) {
    return change.isGap()
        && change.data().path("reason").asText().startsWith("metadata_")
        && !change.data().path("routine").asBoolean();
  }

  /** If the size changed across a gap, nobody knows when. */
  private static void breakAt(List<Timeline.Size> sizes, long timeMs) {
    int after = Iterables.indexOf(sizes, size -> size.timeMs() >= timeMs);
    if (after > 0) {
      sizes.add(after, new Timeline.Size(sizes.get(after - 1).timeMs(), TableSize.UNKNOWN));
    }
  }

  private static Timeline.Mark mark(Change change) {
    DescribedChange words = change.words();
    return new Timeline.Mark(
        change.atMs(), words.look(), words.breaks(), words.description(), Links.change(change));
  }

  private static Timeline.Mark mark(long atMs, String operation, TableItem table) {
    return new Timeline.Mark(
        atMs,
        Text.words(ChangeWords.categoryOf(operation)),
        false,
        operation,
        Links.listOf("/changes", table) + "&before=" + EventJson.time(atMs + 1));
  }
}
