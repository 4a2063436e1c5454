package dev.bergwatch.analysis.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.analysis.alerts.AlertSettings;
import dev.bergwatch.analysis.alerts.FeedGuard;
import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.analysis.settings.WatchSection;
import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.source.config.WatchSettings;
import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.EventSink;
import dev.bergwatch.connectors.tail.Origin;
import dev.bergwatch.connectors.tail.Tail;
import dev.bergwatch.connectors.testing.EventSchemas;
import dev.bergwatch.connectors.testing.Lake;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.MaintenanceRequest;
import dev.bergwatch.model.event.MaintenanceResolution;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * {@link MaintenanceTrigger} behind the real tail of a real catalog, with a clock that the test
 * moves.
 */
public final class Rig implements AutoCloseable {
  final List<Runnable> heldChecks = new ArrayList<>();
  final Map<String, MaintenanceState> stored = new HashMap<>();
  final AtomicInteger feedFailures = new AtomicInteger();
  boolean holdChecks;
  boolean rejectChecks;
  long nowMs = System.currentTimeMillis();
  MaintenanceTrigger trigger;

  private final ConfiguredCatalog catalog;
  private final CatalogClient client;
  private final Map<String, Cursor> cursors = new HashMap<>();
  private final List<Event> emitted = new ArrayList<>();
  private final Set<String> ids = new HashSet<>();
  private WatchSettings watch;
  private LiveTables tables;

  public Rig(Lake lake, String yaml) {
    this.catalog = new ConfiguredCatalog(Lake.NAME, lake.properties());
    this.client = CatalogClient.open(Lake.NAME, catalog);
    restart(yaml);
  }

  /** As after a restore from a checkpoint that was taken now. */
  void restart(String yaml) {
    if (tables != null) {
      tables.close();
    }
    MaintenanceSettings settings =
        Section.read(
            yaml,
            root -> {
              watch =
                  WatchSection.read(
                      root.section("watch"), root.section("masking"), Set.of(Lake.NAME));
              return MaintenanceSettings.read(root.section("maintenance"));
            });
    tables =
        new LiveTables(
            List.of(catalog),
            new MaintenancePlanner(settings, watch.tail().masking()),
            new SameThread());
    trigger =
        new MaintenanceTrigger(
            settings,
            watch,
            1,
            new Stored(),
            tables,
            new FeedGuard(
                "maintenance",
                Section.read("", AlertSettings::read),
                feedFailures::incrementAndGet),
            this::emit);
    List.copyOf(stored.keySet()).forEach(tableId -> trigger.restore(tableId, nowMs));
  }

  /** Delivers the table's new events, as if their commits had been made just now. */
  public Rig follow(TestTable table) {
    return follow(table, nowMs);
  }

  public Rig follow(TestTable table, long committedMs) {
    TableHead head = client.load(table.id());
    String id = table.uuid();
    cursors.putIfAbsent(id, Cursor.before(id, head.name(), id, Origin.REPLAY));
    Tail tail = new Tail(watch.tail().withRewindAfter(Duration.ZERO), InstantSource.system());
    EventSink sink =
        (event, after) -> {
          cursors.put(id, after);
          if (event != null && CandidateTracker.INPUTS.contains(event.type())) {
            ChangeEvent change = event.decode();
            // These two say which version the catalog has served, so their times must stay true.
            boolean versioned =
                event.type() == EventType.VERSION_COMPLETED
                    || event.type() == EventType.PROPERTY_CHANGED;
            trigger.accept(
                versioned
                    ? event
                    : new EventScope(
                            id,
                            Lake.NAME,
                            change.subject(),
                            id,
                            change.metadataFile(),
                            committedMs,
                            event.id())
                        .event(event.type(), change.data()),
                nowMs);
          }
        };
    Tail.Outcome outcome;
    do {
      outcome = tail.advance(head, cursors.get(id), sink);
    } while (outcome != Tail.Outcome.CAUGHT_UP);
    return this;
  }

  /** Delivers an event that the source makes, and not the tail. */
  Rig tell(TestTable table, EventType type, EventData data) {
    String id = table.uuid();
    trigger.accept(
        new EventScope(id, Lake.NAME, table.id().toString(), id, table.metadataFile(), nowMs, "")
            .event(type, data),
        nowMs);
    return this;
  }

  /** Lets time pass, and returns the data of the events emitted since the last call. */
  List<EventData> after(String duration) {
    nowMs += Values.duration(duration).toMillis();
    trigger.tick(nowMs);
    trigger.tick(nowMs);
    List<EventData> data = emitted.stream().map(event -> event.decode().data()).toList();
    emitted.clear();
    return data;
  }

  /** As {@link #after}, with each event in a few words. */
  List<String> wordsAfter(String duration) {
    return after(duration).stream().map(Rig::words).toList();
  }

  public MaintenanceRequest requestAfter(String duration) {
    List<EventData> events = after(duration);
    assertThat(events).singleElement().isInstanceOf(MaintenanceRequest.class);
    return (MaintenanceRequest) events.get(0);
  }

  private static String words(EventData data) {
    if (data instanceof MaintenanceRequest request) {
      return "%s %s of %d #%d"
          .formatted(
              request.action().procedure(),
              request.partition(),
              request.files(),
              request.attempt());
    }
    MaintenanceResolution resolution = (MaintenanceResolution) data;
    return "%s %s %s"
        .formatted(resolution.action().procedure(), resolution.partition(), resolution.reason());
  }

  private void emit(Event event) {
    assertThat(ids.add(event.id())).as("the id of %s is new", event).isTrue();
    emitted.add(EventSchemas.check(event));
  }

  @Override
  public void close() {
    tables.close();
    client.close();
  }

  /** Stores through the format, as RocksDB does, and hands out what it holds, as the heap does. */
  private final class Stored implements MaintenanceStates {

    @Override
    public MaintenanceState get(String tableId) {
      return stored.get(tableId);
    }

    @Override
    public void put(String tableId, MaintenanceState state) {
      StateCodec<MaintenanceState> codec = MaintenanceStateFormat.CODEC;
      try {
        if (state == null) {
          stored.remove(tableId);
        } else {
          stored.put(tableId, codec.decode(codec.version(), codec.encode(state)));
        }
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
  }

  private final class SameThread extends ThreadPoolExecutor {
    SameThread() {
      super(0, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
    }

    @Override
    public void execute(Runnable check) {
      if (rejectChecks) {
        throw new RejectedExecutionException("No thread");
      } else if (holdChecks) {
        heldChecks.add(check);
      } else {
        check.run();
      }
    }
  }
}
