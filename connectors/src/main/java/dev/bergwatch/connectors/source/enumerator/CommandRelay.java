package dev.bergwatch.connectors.source.enumerator;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.concurrent.Backoff;
import dev.bergwatch.connectors.control.Command;
import dev.bergwatch.connectors.control.CommandLog;
import dev.bergwatch.connectors.control.CommandSource;
import dev.bergwatch.connectors.control.CommandSource.Batch;
import dev.bergwatch.connectors.control.CommandSource.Position;
import dev.bergwatch.connectors.control.ControlSettings;
import dev.bergwatch.connectors.control.ControlState;
import dev.bergwatch.connectors.control.ControlState.Description;
import dev.bergwatch.connectors.control.ControlState.Open;
import dev.bergwatch.connectors.control.WatchedTables;
import dev.bergwatch.connectors.source.config.SourceRuntime;
import dev.bergwatch.connectors.source.split.CommandInstructions;
import dev.bergwatch.connectors.source.split.CommandReceipt;
import dev.bergwatch.connectors.source.split.SplitBatch;
import dev.bergwatch.connectors.source.split.TableStatus;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.model.event.CommandCompleted;
import dev.bergwatch.model.event.Event;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Takes commands from their source to the {@link CommandLog}, and its wishes to the readers. For
 * the coordinator's thread; the source is read on the pool. A source that fails harms nothing else.
 */
final class CommandRelay implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(CommandRelay.class);
  private static final long READ_INTERVAL_MS = 100;
  private static final Backoff RETRY = new Backoff(1_000, 60_000);

  /** A consumer without the right to read learns so only from a later poll. */
  private static final int READS_TO_RECOVER = 10;

  /** A list of silences is large, and a message must fit Flink's 10 MB frame. */
  private static final int MAX_ANNOUNCED_BYTES = 1 << 20;

  private final SplitEnumeratorContext<SplitBatch> context;
  private final SourceRuntime runtime;
  private final CommandLog log;
  private final @Nullable CommandSource source;
  private @Nullable Position position;
  private final Map<Integer, CommandInstructions> sentByReader = new HashMap<>();

  /** What the source is yet to hear of: answers, or none, by the command's id. */
  private final Map<String, @Nullable Event> settled = new HashMap<>();

  /** What the read under way tells it. If that fails, the next one does. */
  private Map<String, @Nullable Event> settling = Map.of();

  private @Nullable CompletableFuture<Batch> reading;
  private long nextReadMs;
  private int failures;
  private int goodReads;
  private boolean sawJunk;
  private boolean drained;

  CommandRelay(
      ControlSettings settings,
      ControlState state,
      WatchedTables tables,
      SplitEnumeratorContext<SplitBatch> context,
      SourceRuntime runtime) {
    this.context = context;
    this.runtime = runtime;
    this.log = new CommandLog(state, tables, settings.rules());
    this.source = settings.source(runtime.clock()).orElse(null);
    this.position = state.position();
    if (source != null && (position == null || !position.source().equals(source.name()))) {
      position = new Position(source.name(), runtime.clock().millis(), Map.of());
    }
    state.open().stream().filter(each -> each.signal() == null).forEach(this::answerable);
  }

  /** Returns whether there is news for the readers, or for whoever waits for a catch-up. */
  boolean advance() {
    if (source == null) {
      return false;
    }
    boolean wasCaughtUp = isCaughtUp();
    boolean any = reading != null && reading.isDone() && takeIn(reading, source);
    if (reading == null && log.hasRoom() && runtime.clock().millis() >= nextReadMs) {
      Map<String, @Nullable Event> answers = new HashMap<>(settled);
      settling = answers;
      Position from = requireNonNull(position);
      settled.clear();
      reading =
          CompletableFuture.supplyAsync(
              () -> {
                answers.forEach(source::settle);
                return source.read(from);
              },
              runtime.executor());
    }
    return any || wasCaughtUp != isCaughtUp();
  }

  void received(CommandReceipt receipt) {
    log.announced(receipt.announced()).forEach(this::answerable);
    log.inventoriesStored(receipt.inventories());
  }

  void readerStarted(int reader) {
    sentByReader.remove(reader);
  }

  void publish() {
    Map<String, Long> inventories = log.inventories();
    for (int reader : context.registeredReaders().keySet()) {
      CommandInstructions latest =
          new CommandInstructions(
              reader == 0 ? announcements() : List.of(), inventories, log.description());
      if (!latest.equals(sentByReader.getOrDefault(reader, CommandInstructions.NONE))) {
        sentByReader.put(reader, latest);
        context.sendEventToSourceReader(reader, latest);
      }
    }
  }

  /**
   * A table that is found after a {@code describe} owes it nothing: its first event says it all.
   */
  TableStatus statusOfNewTable() {
    Description description = log.description();
    return description == null
        ? TableStatus.NEW
        : TableStatus.NEW.describedFor(description.number());
  }

  /** Whether the commands that waited for the job are answered, or cannot be read. */
  boolean isCaughtUp() {
    return (source == null || drained || failures > 0) && log.isIdle();
  }

  ControlState state() {
    return log.state(position);
  }

  @Override
  public void close() {
    if (source != null) {
      source.close();
    }
  }

  private boolean takeIn(CompletableFuture<Batch> read, CommandSource from) {
    long nowMs = runtime.clock().millis();
    reading = null;
    Batch batch;
    try {
      batch = read.join();
    } catch (CompletionException | CancellationException e) {
      failed(from, e);
      settling.forEach(settled::putIfAbsent);
      nextReadMs = nowMs + RETRY.delayMs(failures);
      return false;
    }
    nextReadMs = nowMs + READ_INTERVAL_MS;
    position = batch.after();
    drained |= batch.drained();
    if (failures > 0 && ++goodReads == READS_TO_RECOVER) {
      failures = 0;
      LOG.info("Commands from {} work again", from.name());
    }
    if (batch.junk() > 0 && !sawJunk) {
      sawJunk = true;
      LOG.warn(
          "Skipped something in {} that is not a command. Any more is skipped unlogged",
          from.name());
    }
    for (Command command : batch.commands()) {
      if (log.isDone(command.id())) {
        settled.putIfAbsent(command.id(), null);
      } else {
        log.take(command, nowMs).ifPresent(this::answerable);
      }
    }
    return !batch.commands().isEmpty();
  }

  private void failed(CommandSource from, Throwable failure) {
    goodReads = 0;
    if (failures++ == 0) {
      LOG.warn(
          "No commands from {} for now; all else goes on. {}",
          from.name(),
          failure.getCause() instanceof SetupException known
              ? known.getMessage() + ". " + known.fix()
              : Failures.describe(failure));
    }
  }

  private void answerable(Open command) {
    CommandCompleted answer = command.answer().decode().data(CommandCompleted.class);
    LOG.info("Command {} from {}: {}", answer.commandId(), answer.requestedBy(), answer.detail());
    settled.put(command.commandId(), command.answer());
  }

  /** The oldest that fit one message. The others follow once those are acknowledged. */
  private List<Event> announcements() {
    List<Event> some = new ArrayList<>();
    long bytes = 0;
    for (Iterator<Event> all = log.announcements().iterator();
        all.hasNext() && bytes < MAX_ANNOUNCED_BYTES; ) {
      Event next = all.next();
      some.add(next);
      bytes += next.json().length;
    }
    return some;
  }
}
