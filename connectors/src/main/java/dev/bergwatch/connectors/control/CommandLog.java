package dev.bergwatch.connectors.control;

import static dev.bergwatch.connectors.control.CommandChecks.shown;
import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.control.ControlState.Description;
import dev.bergwatch.connectors.control.ControlState.Open;
import dev.bergwatch.model.event.CommandCompleted;
import dev.bergwatch.model.event.CommandCompleted.Status;
import dev.bergwatch.model.event.CommandTaken;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Silence;
import dev.bergwatch.model.policy.Glob;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Decides each command once, and follows it until its answer is out. It has no thread and no clock.
 *
 * <p>A command first becomes a signal to the feeds. Only when a checkpoint holds that, and so this
 * log's entry too, does the answer follow. So no crash takes back what a sender was told.
 */
public final class CommandLog {
  /** With more, the source is not read. */
  private static final int MAX_OPEN = 50;

  private static final int MAX_RECENT = 1000;
  private static final String SUBJECT = "commands";

  private final WatchedTables tables;
  private final CommandChecks checks;
  private final Set<String> recent;
  private final List<Silence> silences;
  private final Map<String, Open> open = new LinkedHashMap<>();
  private final Map<String, Long> inventories;
  private @Nullable Description description;
  private long taken;

  public CommandLog(ControlState state, WatchedTables tables, Set<String> rules) {
    this.tables = tables;
    this.checks = new CommandChecks(tables, rules);
    this.recent = new LinkedHashSet<>(state.recent());
    this.silences = new ArrayList<>(state.silences());
    this.inventories = new TreeMap<>(state.inventories());
    this.description = state.description();
    this.taken = state.taken();
    state.open().forEach(each -> open.put(each.commandId(), each));
  }

  public boolean hasRoom() {
    return open.size() < MAX_OPEN;
  }

  public boolean isIdle() {
    return open.isEmpty();
  }

  /** Whether the command has been taken, and its answer is out. */
  public boolean isDone(String commandId) {
    return recent.contains(commandId) && !open.containsKey(commandId);
  }

  /**
   * Does nothing for a repeat.
   *
   * @return the command, if its answer need not wait
   */
  public Optional<Open> take(Command command, long nowMs) {
    if (!recent.add(command.id())) {
      return Optional.empty();
    }
    if (recent.size() > MAX_RECENT) {
      recent.remove(recent.iterator().next());
    }
    taken++;
    silences.removeIf(silence -> silence.endMs() <= nowMs);
    EventScope job = EventScope.ofJob(SUBJECT, nowMs, command.id());
    Open decided =
        switch (command.command()) {
          case INVENTORY -> inventory(command, job);
          case SILENCE -> silence(command, job);
          case UNSILENCE -> unsilence(command, job);
          case DESCRIBE -> describe(command, job);
          case LIST_SILENCES -> list(command, job);
        };
    open.put(command.id(), decided);
    return Optional.of(decided).filter(each -> each.signal() == null);
  }

  /** The events that a reader is to emit, in this order. */
  public List<Event> announcements() {
    return open.values().stream().map(Open::next).toList();
  }

  /**
   * A checkpoint holds these announcements.
   *
   * @return the commands whose answers may now be given
   */
  public List<Open> announced(Set<String> eventIds) {
    List<Open> answerable = new ArrayList<>();
    for (Open each : List.copyOf(open.values())) {
      if (eventIds.contains(each.answer().id())) {
        open.remove(each.commandId());
      } else if (eventIds.contains(each.next().id())) {
        open.put(each.commandId(), new Open(each.commandId(), null, each.answer()));
        answerable.add(each);
      }
    }
    return answerable;
  }

  /** The numbers of the commands that want an inventory, by table id. */
  public Map<String, Long> inventories() {
    inventories.keySet().removeIf(tableId -> !tables.has(tableId));
    return Map.copyOf(inventories);
  }

  /** A checkpoint holds that the tables of these commands owe their inventories. */
  public void inventoriesStored(Set<Long> numbers) {
    inventories.values().removeAll(numbers);
  }

  public @Nullable Description description() {
    return description;
  }

  public ControlState state(CommandSource.@Nullable Position position) {
    return new ControlState(
        position,
        taken,
        List.copyOf(recent),
        List.copyOf(silences),
        List.copyOf(open.values()),
        Map.copyOf(inventories),
        description);
  }

  private Open inventory(Command command, EventScope job) {
    WatchedTables.Table table =
        Optional.ofNullable(command.table()).flatMap(tables::named).orElse(null);
    String[] name =
        table == null
            ? shown(command.table()).split("\\.", 2)
            : new String[] {table.name().catalog(), table.name().subject()};
    EventScope scope =
        name.length < 2
            ? job
            : new EventScope(
                SUBJECT,
                name[0],
                name[1],
                table == null ? null : table.uuid(),
                null,
                job.timeMs(),
                command.id());
    String fault = checks.againstInventory(command, table, inventories.size());
    if (fault != null) {
      return open(command, job, nothing(command), answer(command, scope, Status.REFUSED, fault));
    }
    inventories.put(requireNonNull(table).id(), taken);
    String detail = "The job will send the files of %s again.".formatted(shown(command.table()));
    return open(command, job, nothing(command), answer(command, scope, Status.ACCEPTED, detail));
  }

  private Open silence(Command command, EventScope job) {
    String fault = checks.againstSilence(command, silences.size(), job.timeMs());
    if (fault != null) {
      return refused(command, job, fault);
    }
    // By the sender's clock, so that the command means the same when a crash has it read again.
    long startMs = Math.min(command.sentAtMs(), job.timeMs());
    Silence silence =
        new Silence(
            command.id(),
            requireNonNull(command.tables()),
            command.rule(),
            requireNonNull(command.reason()),
            shown(command.requestedBy()),
            EventJson.time(startMs),
            EventJson.time(startMs + requireNonNull(command.durationMs())));
    silences.add(silence);
    long matches = tables.count(new Glob(silence.tables()));
    return accepted(
        command,
        job,
        new CommandTaken(command.id(), silence, null, false),
        "Silenced %s of %s until %s. It matches %s now."
            .formatted(
                silence.rule() == null ? "every rule" : silence.rule(),
                shown(silence.tables()),
                silence.endsAt(),
                matches == 0 ? "no watched table" : count(matches, "table")));
  }

  private Open unsilence(Command command, EventScope job) {
    Silence silence =
        silences.stream()
            .filter(each -> each.id().equals(command.silenceId()))
            .findAny()
            .orElse(null);
    if (silence == null) {
      return refused(
          command,
          job,
          "No silence %s is in force. See bergwatch silence --list."
              .formatted(shown(command.silenceId())));
    }
    silences.remove(silence);
    return accepted(
        command,
        job,
        new CommandTaken(command.id(), null, silence.id(), false),
        "Ended the silence %s of %s.".formatted(silence.id(), shown(silence.tables())));
  }

  private Open describe(Command command, EventScope job) {
    description = new Description(taken, command.id());
    return accepted(
        command,
        job,
        new CommandTaken(command.id(), null, null, true),
        "The job will describe %s.".formatted(count(tables.count(new Glob("*")), "table")));
  }

  /** It changes nothing, so there is nothing for a checkpoint to hold. */
  private Open list(Command command, EventScope job) {
    CommandCompleted answer =
        new CommandCompleted(
            command.id(),
            command.command(),
            Status.ACCEPTED,
            count(silences.size(), "silence") + " in force.",
            shown(command.requestedBy()),
            List.copyOf(silences));
    return new Open(command.id(), null, job.event(EventType.COMMAND_COMPLETED, answer));
  }

  private static Open accepted(
      Command command, EventScope job, CommandTaken effect, String detail) {
    return open(command, job, effect, answer(command, job, Status.ACCEPTED, detail));
  }

  private static Open refused(Command command, EventScope job, String fault) {
    return open(command, job, nothing(command), answer(command, job, Status.REFUSED, fault));
  }

  private static Open open(Command command, EventScope job, CommandTaken effect, Event answer) {
    return new Open(command.id(), job.event(EventType.COMMAND_TAKEN, effect), answer);
  }

  private static CommandTaken nothing(Command command) {
    return new CommandTaken(command.id(), null, null, false);
  }

  private static Event answer(Command command, EventScope scope, Status status, String detail) {
    return scope.event(
        EventType.COMMAND_COMPLETED,
        new CommandCompleted(
            command.id(), command.command(), status, detail, shown(command.requestedBy()), null));
  }

  private static String count(long number, String noun) {
    return number + " " + noun + (number == 1 ? "" : "s");
  }
}
