package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.MaintenanceRequest;
import dev.bergwatch.model.event.MaintenanceResolution;
import dev.bergwatch.model.event.MaintenanceResolution.Reason;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Opens, repeats and resolves one table's requests, at one moment. */
final class Requests {
  private final String tableId;
  private final MaintenanceState ledger;
  private final long nowMs;
  private final Consumer<Event> out;

  Requests(String tableId, MaintenanceState ledger, long nowMs, Consumer<Event> out) {
    this.tableId = tableId;
    this.ledger = ledger;
    this.nowMs = nowMs;
    this.out = out;
  }

  /** Ends every request without a look at the table. */
  void resolveAll(Reason reason) {
    ledger.tickets.forEach((target, ticket) -> resolve(target, ticket, reason, null));
    ledger.tickets.clear();
  }

  /**
   * Brings the requests in line with the verdict of the check that {@link
   * MaintenanceState#checking} began.
   */
  void reconcile(MaintenancePlan verdict, Policy policy, int maxOpen) {
    boolean remindersDue =
        ledger.tickets.entrySet().stream()
            .anyMatch(
                entry ->
                    entry.getKey().action().byPartition() && entry.getValue().dueMs() <= nowMs);
    Map<Target, PlannedAction> needs =
        verdict.needs().stream().collect(Collectors.toMap(PlannedAction::target, need -> need));
    for (Target target : List.copyOf(ledger.tickets.keySet())) {
      if (verdict.covers(target)) {
        ledger.tickets.computeIfPresent(
            target, (same, ticket) -> review(target, ticket, needs.get(target), verdict, policy));
      }
    }
    // Forgetting a rest costs one futile run at most.
    List<Target> resting = ofPartitions(false);
    resting.subList(0, Math.max(0, resting.size() - maxOpen)).forEach(ledger.tickets::remove);

    ledger.overflowed &= verdict.examined() != null;
    int room = maxOpen - ofPartitions(true).size();
    for (PlannedAction need : verdict.needs()) {
      boolean counted = need.target().action().byPartition();
      if (ledger.tickets.containsKey(need.target()) || (counted && unsettled(need.target()))) {
        continue;
      }
      if (counted && room <= 0) {
        ledger.overflowed = true;
      } else {
        room -= counted ? 1 : 0;
        ledger.tickets.put(need.target(), send(verdict.request(need), need, verdict, policy));
      }
    }
    // Finding what was left out takes the whole table, so it waits until that is worth it.
    if (ledger.overflowed && room > 0 && (room >= maxOpen / 2 || remindersDue)) {
      ledger.overflowed = false;
      ledger.waiting.addWhole(Wait.of(0, nowMs));
    }
  }

  /** What becomes of a ticket; null if nothing of it remains. */
  private @Nullable RequestState review(
      Target target,
      RequestState ticket,
      @Nullable PlannedAction need,
      MaintenancePlan verdict,
      Policy policy) {
    if (!verdict.actions().contains(target.action())) {
      resolve(target, ticket, Reason.OPTED_OUT, verdict);
      return null;
    }
    if (!ticket.open()) {
      boolean rests =
          target.equals(Target.EXPIRY)
              ? nowMs < ticket.dueMs()
              : need != null && need.hash() == ticket.hash();
      return rests ? ticket : null;
    }
    if (need != null && need.consumesAny(ticket.witnesses())) {
      return nowMs < ticket.dueMs() && need.sqlHash() == ticket.hash()
          ? ticket
          : send(
              verdict.request(need).repeating(ticket.requestId(), ticket.attempt() + 1),
              need,
              verdict,
              policy);
    }
    if (need != null && need.work().leftover()) {
      resolve(target, ticket, Reason.NO_GAIN, verdict);
      return ticket.resting(Long.MAX_VALUE, need.hash());
    }
    boolean moved =
        verdict.needs().stream()
            .anyMatch(
                other ->
                    other.target().action() == target.action()
                        && !ledger.tickets.containsKey(other.target())
                        && other.consumesAny(ticket.witnesses()));
    resolve(target, ticket, moved ? Reason.SUPERSEDED : Reason.CURED, verdict);
    // On a busy table some snapshot is always just past its retention.
    return target.equals(Target.EXPIRY) ? ticket.resting(nowMs + policy.coolDownMs(), 0) : null;
  }

  /** Whether the check only happened upon a partition whose own turn is still to come. */
  private boolean unsettled(Target target) {
    return !ledger.checking.touch(target.partition()) && ledger.waiting.touch(target.partition());
  }

  private List<Target> ofPartitions(boolean open) {
    return ledger.tickets.entrySet().stream()
        .filter(entry -> entry.getKey().action().byPartition() && entry.getValue().open() == open)
        .map(Map.Entry::getKey)
        .toList();
  }

  private RequestState send(
      MaintenanceRequest request, PlannedAction need, MaintenancePlan verdict, Policy policy) {
    out.accept(
        scope(request.requestId(), verdict)
            .event(EventType.MAINTENANCE_REQUESTED, request, request.attempt()));
    return new RequestState(
        request.requestId(),
        request.attempt(),
        true,
        nowMs + policy.coolDownMs(),
        need.sqlHash(),
        need.witnesses());
  }

  private void resolve(
      Target target, RequestState ticket, Reason reason, @Nullable MaintenancePlan verdict) {
    if (ticket.open()) {
      MaintenanceResolution resolution =
          new MaintenanceResolution(
              ticket.requestId(),
              ticket.attempt(),
              target.action(),
              verdict == null ? null : verdict.snapshotId(),
              target.specId(),
              target.values(),
              reason);
      out.accept(
          scope(ticket.requestId(), verdict)
              .event(EventType.MAINTENANCE_RESOLVED, resolution, ticket.attempt(), reason));
    }
  }

  private EventScope scope(String requestId, @Nullable MaintenancePlan verdict) {
    String metadataFile = verdict == null ? ledger.metadataFile : verdict.version().location();
    return new EventScope(
        tableId,
        ledger.catalog,
        ledger.subject,
        ledger.uuid,
        metadataFile,
        nowMs,
        requestId + " " + metadataFile);
  }
}
