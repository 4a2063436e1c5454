package dev.bergwatch.analysis.alerts;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.connectors.state.StoredEvent;
import dev.bergwatch.connectors.state.StoredSilence;
import dev.bergwatch.model.event.Alert;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.CommandTaken;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.Silence;
import dev.bergwatch.model.event.SilencesChanged;
import dev.bergwatch.model.policy.Glob;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/**
 * The silences in force, through which every alert passes on its way to the topic and the webhooks.
 * So an alert is marked as silenced exactly if it is kept from the webhooks.
 *
 * <p>A standing alert that is kept back is held until no silence covers it, and then raised again.
 * One that the webhooks already have is left alone: they need its resolution, and Alertmanager
 * would take the end of its reminders for one.
 */
public final class Silences {
  /** Of held alerts in one review, so that a webhook's queue can keep up. */
  static final int MAX_RELEASED = 500;

  private final List<InForce> silences = new ArrayList<>();

  /** By alert id: at most one for each table and standing rule. */
  private final Map<String, Held> held = new LinkedHashMap<>();

  /** The ids of delivered outages, which alone are raised again without being resolved first. */
  private final Set<String> deliveredOutages = new TreeSet<>();

  /** The id of the last command that changed the list. With the list, it makes an event's id. */
  private String lastChange = "";

  /** Whether some held alert may have lost its cover. */
  private boolean releasing = true;

  private record InForce(Silence silence, Glob tables, long endMs) {
    static InForce of(Silence silence) {
      return new InForce(silence, new Glob(silence.tables()), silence.endMs());
    }

    /** An alert about a whole catalog, or about all of them, needs a glob that is as wide. */
    boolean covers(String table, String rule) {
      return (silence.rule() == null || silence.rule().equals(rule))
          && (isWide(table) ? tables.covers(new Glob(table)) : tables.matches(table));
    }
  }

  private record Held(Event raised, String rule) {}

  /** Where an event goes. */
  public interface Output {
    void toTopic(Event event);

    /** And to the topic. */
    void toWebhooks(Event alert);
  }

  /** Takes an alert of any type, or a {@code command.taken} signal. */
  public void accept(Event event, long nowMs, Output out) {
    expire(nowMs, out);
    if (event.type() == EventType.COMMAND_TAKEN) {
      obey(event.decode().data(CommandTaken.class), nowMs, out);
    } else if ((isBusy() || isWide(event.key())) && withhold(event)) {
      out.toTopic(Cause.amend(event, Alert::underSilence));
    } else if (event.type() == EventType.ALERT_DESCRIBED) {
      out.toTopic(event);
    } else {
      out.toWebhooks(event);
    }
  }

  /** While this is true, {@link #review} must be called regularly. */
  public boolean isBusy() {
    return !silences.isEmpty() || !held.isEmpty();
  }

  /**
   * Ends the silences whose time is up, and delivers some of the alerts that none covers any more.
   *
   * @return whether more of those may be left
   */
  public boolean review(long nowMs, Output out) {
    expire(nowMs, out);
    if (releasing) {
      List<String> free =
          held.entrySet().stream()
              .filter(each -> !covered(each.getValue().raised().key(), each.getValue().rule()))
              .limit(MAX_RELEASED)
              .map(Map.Entry::getKey)
              .toList();
      releasing = free.size() == MAX_RELEASED;
      free.forEach(alertId -> release(alertId, out));
    }
    return releasing;
  }

  /** A rule that was removed resolves only with its table's next event, which may never come. */
  public void keepOnlyAlertsOf(Set<String> rules) {
    held.values().removeIf(alert -> !rules.contains(alert.rule()));
  }

  private boolean withhold(Event event) {
    Alert alert = event.decode().data(Alert.class);
    String id = alert.alertId();
    // History goes to no webhook anyway, and a missing watchdog would page.
    if (alert.historical() || alert.expiresAt() != null) {
      return false;
    }
    if (event.type() == EventType.ALERT_DESCRIBED) {
      return held.containsKey(id);
    }
    if (event.type() == EventType.ALERT_RESOLVED) {
      boolean delivered = deliveredOutages.remove(id);
      return held.remove(id) != null && !delivered;
    }
    boolean silenced = covered(event.key(), alert.rule());
    if (alert.standing() && silenced) {
      held.put(id, new Held(event, alert.rule()));
    } else if (alert.standing()) {
      delivered(id, event);
    }
    return silenced;
  }

  /** Under a new id, or a consumer that drops repeats would never learn that it is out. */
  private void release(String alertId, Output out) {
    Event raised = requireNonNull(held.get(alertId)).raised();
    ChangeEvent open = raised.decode();
    delivered(alertId, raised);
    out.toWebhooks(
        EventScope.causedBy(raised.tableId(), open)
            .event(EventType.ALERT_RAISED, open.data(), "unsilenced"));
  }

  private void delivered(String alertId, Event raised) {
    held.remove(alertId);
    if (isWide(raised.key())) {
      deliveredOutages.add(alertId);
    }
  }

  private void obey(CommandTaken command, long nowMs, Output out) {
    Silence started = command.started();
    boolean ended = silences.removeIf(each -> each.silence().id().equals(command.endedId()));
    if (started != null) {
      silences.add(InForce.of(started));
    }
    if (started != null || ended) {
      lastChange = command.commandId();
      releasing |= ended;
    }
    if (started != null || ended || command.describes()) {
      out.toTopic(list(command.commandId(), nowMs));
    }
  }

  private void expire(long nowMs, Output out) {
    if (silences.removeIf(each -> each.endMs() <= nowMs)) {
      releasing = true;
      out.toTopic(list(lastChange, nowMs));
    }
  }

  private Event list(String occasion, long nowMs) {
    List<Silence> all = silences.stream().map(InForce::silence).toList();
    return EventScope.ofJob("silences", nowMs, occasion)
        .event(
            EventType.SILENCES_CHANGED,
            new SilencesChanged(all),
            all.stream().map(Silence::id).toArray());
  }

  private boolean covered(String table, String rule) {
    return silences.stream().anyMatch(silence -> silence.covers(table, rule));
  }

  private static boolean isWide(String table) {
    return table.endsWith("." + CatalogTrouble.WHOLE_CATALOG);
  }

  void write(StateWriter out) {
    out.list(silences, (to, each) -> StoredSilence.write(to, each.silence()));
    out.list(held.values(), (to, each) -> StoredEvent.write(to, each.raised()));
    out.list(deliveredOutages, StateWriter::text).text(lastChange);
  }

  static Silences read(StateReader in) {
    Silences state = new Silences();
    in.list(StoredSilence::read).forEach(silence -> state.silences.add(InForce.of(silence)));
    for (Event raised : in.list(StoredEvent::read)) {
      Alert alert = raised.decode().data(Alert.class);
      state.held.put(alert.alertId(), new Held(raised, alert.rule()));
    }
    state.deliveredOutages.addAll(in.list(StateReader::text));
    state.lastChange = in.text();
    return state;
  }
}
