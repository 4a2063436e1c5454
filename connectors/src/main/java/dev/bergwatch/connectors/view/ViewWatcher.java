package dev.bergwatch.connectors.view;

import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.source.config.SourceRuntime;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.NoData;
import dev.bergwatch.model.event.TableFailure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Follows the views of every catalog. It is plain Java, for one thread, which calls {@link
 * #advance} often and tells it of checkpoints.
 */
public final class ViewWatcher implements AutoCloseable {
  private static final int DESCRIBED_AT_ONCE = 50;

  private final SourceRuntime runtime;
  private final ViewClients clients;
  private final Outbox outbox;
  private final Map<String, CatalogViews> catalogs = new TreeMap<>();
  private final Set<String> undescribed;
  private String describeId;

  /** A restored view that is no longer watched is let go, without an event. */
  public ViewWatcher(
      ViewSource source, WatcherState state, Iterable<byte[]> storedViews, SourceRuntime runtime) {
    long nowMs = runtime.clock().millis();
    this.runtime = runtime;
    this.clients = new ViewClients(source, runtime.memory());
    this.outbox = new Outbox(state.outbox(), source.transactionTimeout(), nowMs);
    this.describeId = state.describeId();
    this.undescribed = new HashSet<>(state.undescribed());
    Map<String, List<TrackedView>> restored = new HashMap<>();
    for (byte[] stored : storedViews) {
      TrackedView view = TrackedView.restore(stored);
      if (source.watches(view.name())) {
        restored.computeIfAbsent(view.name().catalog(), name -> new ArrayList<>()).add(view);
      } else {
        outbox.add(
            view.cursor()
                .scope(nowMs, "at " + nowMs)
                .event(EventType.TABLE_RELEASED, new NoData()));
      }
    }
    for (CatalogClient client :
        source.views().enabled() ? clients.all() : List.<CatalogClient>of()) {
      catalogs.put(
          client.name(),
          new CatalogViews(
              new ViewPoller(client, clients.tail(), source.watch()),
              source.views().pollInterval(),
              progressOf(state.catalogs().get(client.name()), source.watch().selection(), nowMs),
              restored.getOrDefault(client.name(), List.of()),
              outbox,
              runtime,
              clients.inputs()::forget));
    }
    state
        .catalogs()
        .forEach(
            (catalog, progress) -> {
              if (progress.failure() != null && !catalogs.containsKey(catalog)) {
                outbox.add(
                    CatalogViews.scopeOf(catalog, nowMs)
                        .event(EventType.TABLE_RELEASED, new NoData()));
              }
            });
  }

  /** Goes on as far as it can without waiting, and emits what a checkpoint holds. */
  public void advance(Consumer<Event> out) {
    long nowMs = runtime.clock().millis();
    catalogs.values().forEach(catalog -> catalog.advance(nowMs));
    if (!undescribed.isEmpty() && outbox.hasRoom()) {
      describeSome(nowMs);
    }
    outbox.release(out);
  }

  /** Every view gets a {@code view.described} event. */
  public void describe(String commandId) {
    describeId = commandId;
    views().map(TrackedView::id).forEach(undescribed::add);
    long nowMs = runtime.clock().millis();
    catalogs.forEach(
        (name, catalog) ->
            Optional.ofNullable(catalog.progress().failure())
                .ifPresent(
                    cause ->
                        outbox.add(
                            CatalogViews.scopeOf(name, nowMs)
                                .event(EventType.FAILURE_DESCRIBED, new TableFailure(cause)))));
  }

  /** False once views are off and the last event has left. */
  public boolean hasWork() {
    return !catalogs.isEmpty() || !outbox.isEmpty();
  }

  /**
   * Present when every view has been reported up to its head, with a line for each that could not.
   */
  public Optional<List<String>> caughtUp() {
    List<String> troubles = new ArrayList<>();
    for (CatalogViews catalog : catalogs.values()) {
      List<String> own = catalog.caughtUp();
      if (own == null) {
        return Optional.empty();
      }
      troubles.addAll(own);
    }
    return outbox.isEmpty() && undescribed.isEmpty() ? Optional.of(troubles) : Optional.empty();
  }

  public int viewsWatched() {
    return catalogs.values().stream().mapToInt(catalog -> catalog.views().size()).sum();
  }

  public List<byte[]> storedViews() {
    return views().map(TrackedView::stored).toList();
  }

  public WatcherState snapshot(long checkpointId) {
    Map<String, CatalogProgress> progress = new TreeMap<>();
    catalogs.forEach((name, catalog) -> progress.put(name, catalog.progress()));
    return new WatcherState(
        progress,
        outbox.snapshot(checkpointId, runtime.clock().millis()),
        describeId,
        List.copyOf(undescribed));
  }

  public void checkpointCompleted(long checkpointId) {
    outbox.checkpointCompleted(checkpointId);
  }

  @Override
  public void close() {
    runtime.executor().shutdownNow();
    clients.close();
  }

  /** A view that only new globs match was discovered, not created. */
  private static CatalogProgress progressOf(
      @Nullable CatalogProgress stored, String selection, long nowMs) {
    return stored != null && stored.selection().equals(selection)
        ? stored
        : new CatalogProgress(selection, nowMs, false, stored == null ? null : stored.failure());
  }

  private void describeSome(long nowMs) {
    List<TrackedView> next =
        views().filter(view -> undescribed.contains(view.id())).limit(DESCRIBED_AT_ONCE).toList();
    if (next.isEmpty()) {
      undescribed.clear(); // The rest were dropped meanwhile.
    }
    for (TrackedView view : next) {
      undescribed.remove(view.id());
      outbox.add(clients.tail().described(view.cursor(), describeId, nowMs));
    }
  }

  private Stream<TrackedView> views() {
    return catalogs.values().stream().flatMap(catalog -> catalog.views().stream());
  }
}
