package dev.bergwatch.analysis.maintenance;

import com.google.common.collect.Maps;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventScope;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.MaintenanceRequest;
import dev.bergwatch.model.event.MaintenanceResolution;
import dev.bergwatch.model.event.MaintenanceResolution.Reason;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Opens, repeats and resolves one table's requests, at one moment. */
record Requests(String tableId, MaintenanceState state, long nowMs, Consumer<Event> out) {

  /** Ends every request without a look at the table. */
  void resolveAll(Reason reason) {
    state.requests.forEach((target, request) -> resolve(target, request, reason, null));
    state.requests.clear();
  }

  /**
   * Brings the requests in line with the plan of the check that {@link MaintenanceState#checking}
   * began.
   */
  void reconcile(MaintenancePlan plan, Policy policy, int maxOpen) {
    boolean remindersDue =
        state.partitionRequests().values().stream().anyMatch(request -> request.dueMs() <= nowMs);
    Map<Target, PlannedAction> plannedActions =
        Maps.uniqueIndex(plan.plannedActions(), PlannedAction::target);
    for (Target target : List.copyOf(state.requests.keySet())) {
      if (plan.covers(target)) {
        state.requests.computeIfPresent(
            target,
            (same, request) -> review(target, request, plannedActions.get(target), plan, policy));
      }
    }
    // Forgetting a rest costs one futile run at most.
    List<Target> resting =
        List.copyOf(
            Maps.filterValues(state.partitionRequests(), request -> !request.open()).keySet());
    resting.subList(0, Math.max(0, resting.size() - maxOpen)).forEach(state.requests::remove);

    state.overflowed &= plan.examined() != null;
    int room = maxOpen - Maps.filterValues(state.partitionRequests(), RequestState::open).size();
    for (PlannedAction planned : plan.plannedActions()) {
      boolean counted = planned.target().action().byPartition();
      if (state.requests.containsKey(planned.target())
          || (counted && unsettled(planned.target()))) {
        continue;
      }
      if (counted && room <= 0) {
        state.overflowed = true;
      } else {
        room -= counted ? 1 : 0;
        state.requests.put(planned.target(), send(plan.request(planned), planned, plan, policy));
      }
    }
    // Finding what was left out takes the whole table, so it waits until that is worth it.
    if (state.overflowed && room > 0 && (room >= maxOpen / 2 || remindersDue)) {
      state.overflowed = false;
      state.waiting.addWhole(Wait.of(0, nowMs));
    }
  }

  /** Says again what is open. The occasion makes the ids. */
  void describe(String occasion) {
    Maps.filterValues(state.requests, RequestState::open)
        .forEach(
            (target, request) -> {
              RequestState.Sent sent =
                  Objects.requireNonNullElse(
                      request.sent(),
                      new RequestState.Sent(nowMs, null, List.of(), 0, 0, 0, 0, "", Map.of()));
              MaintenanceRequest open =
                  new MaintenanceRequest(
                      request.requestId(),
                      request.attempt(),
                      target.action(),
                      sent.snapshotId(),
                      target.specId(),
                      target.values(),
                      sent.reasons(),
                      sent.files(),
                      sent.bytes(),
                      sent.expectedFilesAfter(),
                      sent.priority(),
                      sent.sql(),
                      sent.engines());
              out.accept(
                  scope(request.requestId(), null)
                      .at(sent.timeMs(), occasion)
                      .event(EventType.MAINTENANCE_DESCRIBED, open, request.requestId()));
            });
  }

  /** What becomes of a request; null if nothing of it remains. */
  private @Nullable RequestState review(
      Target target,
      RequestState request,
      @Nullable PlannedAction planned,
      MaintenancePlan plan,
      Policy policy) {
    if (!plan.actions().contains(target.action())) {
      resolve(target, request, Reason.OPTED_OUT, plan);
      return null;
    }
    if (!request.open()) {
      boolean rests =
          target.equals(Target.EXPIRY)
              ? nowMs < request.dueMs()
              : planned != null && planned.hash() == request.hash();
      return rests ? request : null;
    }
    if (planned != null && request.remainsIn(planned)) {
      if (nowMs < request.dueMs() && planned.sqlHash() == request.hash()) {
        return request;
      }
      MaintenanceRequest again =
          plan.request(planned).repeating(request.requestId(), request.attempt() + 1);
      return send(again, planned, plan, policy);
    }
    if (planned != null && planned.work().leftover()) {
      resolve(target, request, Reason.NO_GAIN, plan);
      return request.resting(Long.MAX_VALUE, planned.hash());
    }
    boolean moved =
        plan.plannedActions().stream()
            .anyMatch(
                other ->
                    other.target().action() == target.action()
                        && !state.requests.containsKey(other.target())
                        && other.consumesAny(request.witnesses()));
    resolve(target, request, moved ? Reason.SUPERSEDED : Reason.CURED, plan);
    // On a busy table some snapshot is always just past its retention.
    return target.equals(Target.EXPIRY) ? request.resting(nowMs + policy.coolDownMs(), 0) : null;
  }

  /** Whether the check only happened upon a partition whose own turn is still to come. */
  private boolean unsettled(Target target) {
    return !state.checking.touch(target.partition()) && state.waiting.touch(target.partition());
  }

  private RequestState send(
      MaintenanceRequest request, PlannedAction planned, MaintenancePlan plan, Policy policy) {
    out.accept(
        scope(request.requestId(), plan)
            .event(EventType.MAINTENANCE_REQUESTED, request, request.attempt()));
    return new RequestState(
        request.requestId(),
        request.attempt(),
        true,
        nowMs + policy.coolDownMs(),
        planned.sqlHash(),
        planned.witnesses(),
        RequestState.Sent.of(request, nowMs));
  }

  private void resolve(
      Target target, RequestState request, Reason reason, @Nullable MaintenancePlan plan) {
    if (request.open()) {
      MaintenanceResolution resolution =
          new MaintenanceResolution(
              request.requestId(),
              request.attempt(),
              target.action(),
              plan == null ? null : plan.snapshotId(),
              target.specId(),
              target.values(),
              reason,
              plan != null && (reason == Reason.CURED || reason == Reason.NO_GAIN)
                  ? plan.gains().get(target)
                  : null);
      out.accept(
          scope(request.requestId(), plan)
              .event(EventType.MAINTENANCE_RESOLVED, resolution, request.attempt(), reason));
    }
  }

  private EventScope scope(String requestId, @Nullable MaintenancePlan plan) {
    String metadataFile = plan == null ? state.metadataFile : plan.version().location();
    return new EventScope(
        tableId,
        state.catalog,
        state.subject,
        state.uuid,
        metadataFile,
        nowMs,
        requestId + " " + metadataFile);
  }
}
