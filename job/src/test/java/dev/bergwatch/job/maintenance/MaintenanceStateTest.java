package dev.bergwatch.job.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bergwatch.connectors.source.WatchSettings;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.MaintenanceAction;
import dev.bergwatch.model.event.PartitionPublished;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.junit.jupiter.api.Test;

class MaintenanceStateTest {
  /** Written by the first release, and never to be regenerated. */
  private static final String VERSION_1 =
      "AQAAAN54nOPIScxOlShOzEkt1ssvSkktKmbiME82TGVSKDPXy00tSUxJLEnUyyrOz2tYsPrfzyQmi6TU"
          + "ovTyxJLkDL3cxMy8ktS8xLzkVL3i1JKSnFQWw9z/EPCTgYmDi4eJhYWv6PDK9Mz8PCaeZ3M3Ptm1hi0l"
          + "sZKBiYWNSSnINTzIM8Q13tfRz9PNNTgkmImBiU9AiIGBgUUFJufiGOIY7+bp4xqMwySWREM2JpEGBghg"
          + "gdLcUFd8UXCNCPAMco0P9nMMCPbwDwlmZGBJMmJi+AdV8J+RAQaYpGTkAO3FXFk=";

  @Test
  void stateStaysFlatWhileAMillionPartitionsAreTouched() throws IOException {
    CandidateTracker nominator =
        new CandidateTracker(
            Config.parse("").maintenance().limits().partitions(), WatchSettings.ALL);
    MaintenanceState ledger = new MaintenanceState();
    Map<Integer, Integer> sizes = new TreeMap<>();
    for (int touched = 1; touched <= 1_000_000; touched++) {
      PartitionPublished published =
          new PartitionPublished(
              "1",
              "append",
              0,
              Map.of("customer", "c" + touched),
              1,
              1,
              1,
              0,
              0,
              0,
              0,
              0,
              0,
              0,
              0,
              0);
      nominator.note(
          ledger,
          new ChangeEvent(
              "id",
              EventType.PARTITION_PUBLISHED,
              "lake",
              "db.t",
              Instant.EPOCH,
              null,
              null,
              published),
          0);
      if (touched == 1_000 || touched == 1_001 || touched % 100_000 == 0) {
        sizes.put(touched, bytes(ledger).length);
      }
    }

    assertThat(sizes.remove(1_000)).as("at the cap").isBetween(1_000, 10_000);
    assertThat(Set.copyOf(sizes.values())).singleElement().matches(size -> size < 100);
    assertThat(ledger.beginCheck(Policy.of(Map.of()), 0, Duration.ofMinutes(5).toMillis()).whole())
        .isTrue();
  }

  @Test
  void theFirstFormatStillOpens() throws IOException {

    assertThat(read(Base64.getDecoder().decode(VERSION_1)))
        .usingRecursiveComparison()
        .isEqualTo(sample());
  }

  @Test
  void whatIsWrittenIsReadBack() throws IOException {
    assertThat(read(bytes(sample()))).usingRecursiveComparison().isEqualTo(sample());
  }

  @Test
  void aLaterFormatIsRefused() throws IOException {
    byte[] later = bytes(sample());
    later[0]++;

    assertThatThrownBy(() -> read(later)).hasMessageContaining("maintenance state has format 2");
  }

  private static MaintenanceState sample() {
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

  private static byte[] bytes(MaintenanceState ledger) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(64);
    new LedgerSerializer().serialize(ledger, out);
    return out.getCopyOfBuffer();
  }

  private static MaintenanceState read(byte[] bytes) throws IOException {
    return new LedgerSerializer().deserialize(new DataInputDeserializer(bytes));
  }
}
