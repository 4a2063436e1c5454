package dev.bergwatch.connectors.view;

import com.google.common.util.concurrent.MoreExecutors;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.concurrent.MemoryBudget;
import dev.bergwatch.connectors.source.config.SourceRuntime;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.model.event.Event;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/**
 * The real watcher on a test's clock and thread. It uses no test library, for {@link
 * ViewCatalogCheck}.
 */
public final class DrivenViews implements AutoCloseable {
  public static final ViewSettings ON =
      new ViewSettings(
          true, Duration.ofSeconds(10), Map.of(), ViewSettings.SqlMasking.NONE, 64 << 10);

  private static final long STEP_MS = 250;

  private final Lake lake;
  private final List<Event> emitted = new ArrayList<>();
  private ViewSettings settings = ON;
  private WatchSettings watch = WatchSettings.ALL;
  private Duration transactionTimeout;

  /** Past the millisecond of any view that exists already. */
  private long nowMs = System.currentTimeMillis() + 1;

  private long checkpointId;
  private byte[] progress;
  private List<byte[]> views = List.of();
  private ViewWatcher watcher;

  public DrivenViews(Lake lake) {
    this.lake = lake;
  }

  /** This and the next two take effect at the next {@link #restart}. */
  public DrivenViews with(ViewSettings other) {
    settings = other;
    return this;
  }

  public DrivenViews with(WatchSettings other) {
    watch = other;
    return this;
  }

  public DrivenViews exactlyOnce(Duration timeout) {
    transactionTimeout = timeout;
    return this;
  }

  /** Starts from the last checkpoint, if there is one. */
  public DrivenViews restart() {
    close();
    try {
      watcher =
          new ViewWatcher(
              new ViewSource(
                  Map.of(Lake.NAME, new ConfiguredCatalog(Lake.NAME, lake.properties())),
                  watch,
                  settings,
                  transactionTimeout),
              progress == null ? WatcherState.EMPTY : WatcherState.CODEC.decode(1, progress),
              views,
              new SourceRuntime(
                  () -> Instant.ofEpochMilli(nowMs),
                  MoreExecutors.newDirectExecutorService(),
                  new SplittableRandom(1),
                  MemoryBudget.ofHeap(8),
                  0));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return this;
  }

  /** Runs for so long, with a checkpoint after each step, and returns all that has come out. */
  public List<Event> run(int seconds) {
    for (long end = nowMs + seconds * 1000L; nowMs < end; ) {
      step();
      checkpoint();
    }
    return take();
  }

  public List<Event> runWithoutCheckpoints(int seconds) {
    for (long end = nowMs + seconds * 1000L; nowMs < end; ) {
      step();
    }
    return take();
  }

  public void checkpoint() {
    try {
      progress = WatcherState.CODEC.encode(watcher.snapshot(++checkpointId));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    views = watcher.storedViews();
    watcher.checkpointCompleted(checkpointId);
  }

  /** Time passes while nothing runs. */
  public DrivenViews idle(Duration time) {
    nowMs += time.toMillis();
    return this;
  }

  public long nowMs() {
    return nowMs;
  }

  public ViewWatcher watcher() {
    return watcher;
  }

  /** The type and subject of each event that reaches a topic. */
  public static List<String> lines(List<Event> events) {
    return events.stream()
        .filter(event -> !event.type().internal())
        .map(event -> event.type().shortName() + " " + event.decode().subject())
        .toList();
  }

  @Override
  public void close() {
    if (watcher != null) {
      watcher.close();
    }
  }

  private void step() {
    nowMs += STEP_MS;
    watcher.advance(emitted::add);
  }

  private List<Event> take() {
    List<Event> events = List.copyOf(emitted);
    emitted.clear();
    return events;
  }
}
