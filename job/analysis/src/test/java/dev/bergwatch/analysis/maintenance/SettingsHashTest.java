package dev.bergwatch.analysis.maintenance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.testing.Lake;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The values are the first release's. Others would have every table checked after an upgrade. */
class SettingsHashTest {
  @Test
  void aPolicyKeepsTheTextThatIsHashed() {
    assertThat(Policy.of(Map.of()))
        .hasToString(
            "Policy[actions=[REWRITE_DATA_FILES, REWRITE_POSITION_DELETE_FILES, REWRITE_MANIFESTS,"
                + " EXPIRE_SNAPSHOTS], settleMs=300000, maxWaitMs=3600000, coolDownMs=21600000,"
                + " rules=RewriteRules[targetFileSizeBytes=null, minInputFiles=5,"
                + " deleteFileThreshold=50, deleteRatioThreshold=0.3], minSmallManifests=50,"
                + " minExpiredSnapshots=1]");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          -2547814617900184693 | {}
          4585055248430772625  | {enabled: false}
          -5437998358198171416 | {settle: 1m, overrides: [{tables: "*.orders", spark-catalog: prod, actions: [expire_snapshots, rewrite_data_files], target-file-size-bytes: 64MB}]}
          """)
  void theStoredHashStaysAsItIs(long hash, String settings, @TempDir Path folder) {
    try (Lake lake = Lake.hadoop(folder);
        Rig rig = new Rig(lake, "maintenance: " + settings)) {
      rig.follow(lake.create("sales.orders"));

      assertThat(rig.stored.values()).extracting(state -> state.settingsHash).containsExactly(hash);
    }
  }
}
