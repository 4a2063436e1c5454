package dev.bergwatch.connectors.source.reader;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.control.ControlState.Description;
import dev.bergwatch.connectors.source.split.CommandInstructions;
import dev.bergwatch.connectors.source.split.CommandReceipt;
import dev.bergwatch.connectors.state.CheckpointTracker;
import dev.bergwatch.model.event.Event;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Carries out a reader's part of the commands. For the task's thread only. */
final class ReaderCommands {
  /** Tables that are being described at once. The others keep their places, and their sweeps. */
  private static final int MAX_DESCRIBING = 200;

  /**
   * Of those, how many begin in one call, so that no checkpoint waits for a lake that is failing.
   */
  private static final int MAX_BEGUN = 20;

  private final CheckpointTracker checkpoints;
  private final Map<String, TableSplitState> tables;
  private final Consumer<TableSplitState> changed;
  private CommandInstructions instructions = CommandInstructions.NONE;

  // The tracker's marks of what has been done: by event id, and by the number of the command.
  private final Map<String, Long> announced = new HashMap<>();
  private final Map<Long, Long> inventoried = new HashMap<>();

  private final Set<TableSplitState> awaitingInventory = new LinkedHashSet<>();
  private final Set<TableSplitState> toDescribe = new LinkedHashSet<>();
  private final Set<TableSplitState> describing = new LinkedHashSet<>();

  /**
   * @param tables the reader's, by id
   * @param changed is given each table that has had an input
   */
  ReaderCommands(
      CheckpointTracker checkpoints,
      Map<String, TableSplitState> tables,
      Consumer<TableSplitState> changed) {
    this.checkpoints = checkpoints;
    this.tables = tables;
    this.changed = changed;
  }

  void follow(CommandInstructions latest) {
    boolean newDescription = !Objects.equals(latest.description(), instructions.description());
    instructions = latest;
    announced
        .keySet()
        .retainAll(latest.announcements().stream().map(Event::id).collect(Collectors.toSet()));
    inventoried.keySet().retainAll(new HashSet<>(latest.inventories().values()));
    awaitingInventory.clear();
    latest.inventories().keySet().stream()
        .map(tables::get)
        .filter(Objects::nonNull)
        .forEach(this::added);
    if (newDescription) {
      tables.values().stream().filter(this::isUndescribed).forEach(toDescribe::add);
    }
  }

  /** The reader has this table now. */
  void added(TableSplitState table) {
    if (instructions.inventories().containsKey(table.id())) {
      awaitingInventory.add(table);
    }
    if (isUndescribed(table)) {
      toDescribe.add(table);
    }
  }

  void advance(Consumer<Event> out) {
    for (Event event : instructions.announcements()) {
      if (announced.putIfAbsent(event.id(), checkpoints.mark()) == null) {
        out.accept(event);
      }
    }
    awaitingInventory.removeIf(this::orderInventory);
    Description description = instructions.description();
    if (description != null) {
      describe(description, out);
    }
  }

  CommandReceipt receipt() {
    return new CommandReceipt(held(announced), held(inventoried));
  }

  /** Returns false if the table cannot take the order yet. */
  private boolean orderInventory(TableSplitState table) {
    long command = requireNonNull(instructions.inventories().get(table.id()));
    if (table.status().inventoried() < command && !table.status().closed()) {
      // A fetch, or the baseline that discovery made, would replace the cursor that owes it.
      if (table.phase() == TableSplitState.Phase.FETCHING
          || table.summary().metadataFile() == null) {
        return false;
      }
      table.onInventory(command);
      changed.accept(table);
    }
    inventoried.putIfAbsent(command, checkpoints.mark());
    return true;
  }

  private void describe(Description description, Consumer<Event> out) {
    Iterator<TableSplitState> next = toDescribe.iterator();
    for (int left = MAX_BEGUN;
        left > 0 && describing.size() < MAX_DESCRIBING && next.hasNext();
        left--) {
      TableSplitState table = next.next();
      next.remove();
      if (isUndescribed(table) && describing.add(table)) {
        table.onDescribe(description);
        changed.accept(table);
      }
    }
    for (Iterator<TableSplitState> each = describing.iterator(); each.hasNext(); ) {
      TableSplitState table = each.next();
      if (!table.settleDescription(out)) {
        each.remove();
        table.releaseCursor();
        // It may have been described for a command that another has followed since.
        if (isUndescribed(table)) {
          toDescribe.add(table);
        }
      }
    }
  }

  private boolean isUndescribed(TableSplitState table) {
    Description description = instructions.description();
    return description != null
        && table.status().described() < description.number()
        && !table.status().closed();
  }

  private <K> Set<K> held(Map<K, Long> marks) {
    return marks.entrySet().stream()
        .filter(mark -> checkpoints.hold(mark.getValue()))
        .map(Map.Entry::getKey)
        .collect(Collectors.toSet());
  }
}
