package dev.bergwatch.connectors.source.reader;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.detect.Hint;
import dev.bergwatch.connectors.source.reader.PollScheduler.Priority;
import dev.bergwatch.connectors.source.split.HintBatch;
import dev.bergwatch.model.event.Event;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One catalog in a reader: which of its tables is fetched when, given what hints say of them. */
final class ReaderCatalog implements AutoCloseable {
  private final ReaderContext context;
  private final FetchExecutor executor;
  private final PollScheduler scheduler = new PollScheduler();
  private final SweptTables swept = new SweptTables();

  /** Hinted at by a first sweep, which stands in for no poll until it has ended. */
  private final Set<TableSplitState> awaitingSweepEnd = new LinkedHashSet<>();

  /** Null if the catalog has no source of hints. */
  private final @Nullable HintIndex index;

  ReaderCatalog(String name, FetchExecutor executor, ReaderContext context) {
    boolean notified = context.settings().notifications().covers(name);
    this.context = context;
    this.executor = executor;
    this.index = notified || context.settings().sweeps(name) ? new HintIndex(!notified) : null;
  }

  FetchExecutor executor() {
    return executor;
  }

  SweptTables swept() {
    return swept;
  }

  /**
   * Hands each hint to its tables.
   *
   * @param changed is given each of them
   * @return the folders that hints name, and that no table here is in
   */
  Set<String> route(HintBatch batch, Consumer<TableSplitState> changed) {
    HintIndex tables = requireNonNull(index);
    Set<String> unknownFolders = new HashSet<>();
    for (Hint hint : batch.hints()) {
      List<TableSplitState> found = tables.find(hint);
      for (TableSplitState table : found) {
        table.onHint(hint, batch.swept());
        changed.accept(table);
        if (batch.swept() && !swept.areReliable(context.nowMs())) {
          awaitingSweepEnd.add(table);
        }
      }
      // A sweep gives a table's pointer again once the table is here, but not its author.
      if (found.isEmpty() && (!batch.swept() || hint.claim() != null)) {
        tables.keepUnmatched(hint);
        if (hint.name() == null && hint.metadataFile() != null) {
          unknownFolders.add(Hint.folderOf(hint.metadataFile()));
        }
      }
    }
    if (batch.sweep() != null) {
      swept.ended(batch.sweep(), context.nowMs());
      awaitingSweepEnd.forEach(changed);
      awaitingSweepEnd.clear();
    }
    return unknownFolders;
  }

  /** Lets hints find the table by what it is known by now, and gives it those that came early. */
  void index(TableSplitState table) {
    if (index != null && table.phase() == TableSplitState.Phase.CLOSED) {
      index.remove(table);
    } else if (index != null) {
      index.update(table).forEach(hint -> table.onHint(hint, false));
    }
  }

  /**
   * Gives the table the place that its state asks for, or none.
   *
   * @return whether sweeps stand in for its polls
   */
  boolean reschedule(TableSplitState table, Consumer<Event> out) {
    index(table);
    Priority priority = priorityOf(table);
    if (priority == Priority.SWEPT) {
      table.onSwept(swept.sweptAtMs(), out);
    }
    boolean wanted = table.wantsFetch();
    scheduler.remove(table.id());
    executor.defer(table.id(), wanted && table.isDeferred());
    if (wanted && !table.isDeferred()) {
      scheduler.add(table.id(), priority, table.times().dueMs());
      table.times().wakeAtMs().ifPresent(dueMs -> scheduler.add(table.id(), Priority.WOKEN, dueMs));
    }
    swept.update(table, priority == Priority.SWEPT);
    return priority == Priority.SWEPT;
  }

  /** Starts the fetches that are due. The function makes the request for a table id. */
  void dispatch(double pollsPerSecond, Function<String, FetchRequest> requests) {
    scheduler.setRate(pollsPerSecond);
    scheduler.setSweeping(swept.areReliable(context.nowMs()));
    executor.dispatch(scheduler, requests);
  }

  boolean isShortOfBudget() {
    return scheduler.isShortOfBudget(context.nowMs());
  }

  @Override
  public void close() {
    executor.close();
  }

  private Priority priorityOf(TableSplitState table) {
    Priority own = table.priority();
    boolean sweepsWillDo =
        own == Priority.IDLE
            || (own == Priority.ACTIVE
                && swept.keepUpWith(context.settings().watch().polling().pollInterval()));
    return sweepsWillDo && table.isAtSweptPointer() && swept.areReliable(context.nowMs())
        ? Priority.SWEPT
        : own;
  }
}
