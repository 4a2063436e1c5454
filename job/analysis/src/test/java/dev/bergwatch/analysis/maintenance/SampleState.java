package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.model.event.MaintenanceAction;
import dev.bergwatch.model.event.MaintenanceRequest;
import dev.bergwatch.model.event.MaintenanceStatement;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A table's state with every field in use. Frozen bytes are compared with it. */
public final class SampleState {
  private SampleState() {}

  /** With what format 3 added. */
  public static MaintenanceState withSentRequest() {
    return withSentRequest(Map.of());
  }

  /** With what format 4 added. */
  public static MaintenanceState withOtherEngines() {
    return withSentRequest(
        Map.of(
            "trino", new MaintenanceStatement("SET y", "ALTER z", "Mind", null),
            "athena", new MaintenanceStatement(null, null, null, "Cannot")));
  }

  private static MaintenanceState withSentRequest(Map<String, MaintenanceStatement> engines) {
    MaintenanceState state = create();
    RequestState.Sent sent =
        new RequestState.Sent(
            16,
            "17",
            List.of(MaintenanceRequest.Reason.values()).subList(0, 8),
            18,
            19,
            20,
            2.5,
            "CALL x",
            engines);
    state.requests.put(
        Target.manifests(1), new RequestState("c3", 1, true, 21, 22, List.of(), sent));
    return state;
  }

  public static MaintenanceState create() {
    Map<String, String> values = new LinkedHashMap<>();
    values.put("région", "東京");
    values.put("day", null);
    Target target = new Target(MaintenanceAction.REWRITE_DATA_FILES, new Partition(2, values));
    MaintenanceState state = new MaintenanceState();
    state.catalog = "lake";
    state.subject = "sales.orders";
    state.uuid = "7c1e";
    state.metadataFile = "v7.metadata.json";
    state.versionMs = 1_700_000_000_000L;
    state.properties.put("bergwatch.maintenance.settle", "1m");
    state.settingsHash = -7;
    state.waiting.add(target.partition(), new Wait(1, 2, 3), 10);
    state.waiting.addMetadata(new Wait(4, 5, 6));
    state.waiting.rechecks.add(Target.manifests(1));
    state.checking.addWhole(new Wait(7, 8, 9));
    state.requests.put(
        target, new RequestState("a1", 3, true, 10, Long.MIN_VALUE, List.of(11L, -12L), null));
    state.requests.put(
        Target.EXPIRY, new RequestState("b2", 1, false, Long.MAX_VALUE, 0, List.of(), null));
    state.overflowed = true;
    state.reviewAtMs = 13;
    state.notBeforeMs = 14;
    state.failures = 15;
    return state;
  }
}
