package dev.bergwatch.analysis.maintenance;

import dev.bergwatch.model.event.MaintenanceAction;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A table's state with every field in use. Frozen bytes are compared with it. */
public final class SampleState {
  private SampleState() {}

  public static MaintenanceState create() {
    Map<String, String> values = new LinkedHashMap<>();
    values.put("région", "東京");
    values.put("day", null);
    Target target = new Target(MaintenanceAction.REWRITE_DATA_FILES, new Partition(2, values));
    MaintenanceState ledger = new MaintenanceState();
    ledger.catalog = "lake";
    ledger.subject = "sales.orders";
    ledger.uuid = "7c1e";
    ledger.metadataFile = "v7.metadata.json";
    ledger.versionMs = 1_700_000_000_000L;
    ledger.properties.put("bergwatch.maintenance.settle", "1m");
    ledger.settingsHash = -7;
    ledger.waiting.add(target.partition(), new Wait(1, 2, 3), 10);
    ledger.waiting.addMetadata(new Wait(4, 5, 6));
    ledger.waiting.rechecks.add(Target.manifests(1));
    ledger.checking.addWhole(new Wait(7, 8, 9));
    ledger.tickets.put(
        target, new RequestState("a1", 3, true, 10, Long.MIN_VALUE, List.of(11L, -12L)));
    ledger.tickets.put(
        Target.EXPIRY, new RequestState("b2", 1, false, Long.MAX_VALUE, 0, List.of()));
    ledger.overflowed = true;
    ledger.reviewAtMs = 13;
    ledger.notBeforeMs = 14;
    ledger.failures = 15;
    return ledger;
  }
}
