package dev.bergwatch.cli.local;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.cli.testing.RunningJob;
import dev.bergwatch.job.config.Config;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.TreeSet;
import org.apache.flink.core.memory.DataInputViewStreamWrapper;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.OperatorState;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.runtime.state.KeyGroupsStateHandle;
import org.apache.flink.runtime.state.KeyedBackendSerializationProxy;
import org.apache.flink.runtime.state.KeyedStateHandle;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Saved state is addressed by operator uid, state name and key group. Flink restores a renamed
 * state as an empty one without a word, so a new job must save under every address that a release
 * did.
 */
class StateLayoutTest {
  private final ClassLoader loader = getClass().getClassLoader();

  @Test
  void aNewJobSavesUnderEveryAddressOfTheRelease(@TempDir Path folder) throws Exception {
    Set<String> released = addresses(FrozenRelease.named("0.1.0").savepoint());
    assertThat(released)
        .contains(
            "metadata has 128 key groups",
            "alerts-rules has 128 key groups",
            "alerts-rules keeps table",
            "alerts-outages keeps catalogs",
            "alerts-webhooks keeps open",
            "alerts-webhooks keeps undelivered",
            "lineage-tables keeps shape",
            "lineage-http keeps undelivered",
            "maintenance keeps ledger");

    try (FrozenLake world = new FrozenLake(folder);
        ManualJob job =
            new ManualJob(Config.load(RunningJob.configuration(folder, world.yaml(1))))) {
      job.checkpoint();
      assertThat(addresses(job.stopWithSavepoint()))
          .containsAll(released)
          .contains("authors has 128 key groups", "authors keeps recent")
          .contains("alerts-silences keeps silences", "commands-once keeps passed")
          .contains("views keeps progress", "views keeps views")
          .contains("dependencies keeps readers", "dependencies keeps names");
    }
  }

  private Set<String> addresses(Path savepoint) throws IOException {
    Set<String> addresses = new TreeSet<>();
    try (DataInputStream in =
        new DataInputStream(Files.newInputStream(savepoint.resolve("_metadata")))) {
      for (OperatorState operator :
          Checkpoints.loadCheckpointMetadata(in, loader, StateDir.uriOf(savepoint))
              .getOperatorStates()) {
        String uid = operator.getOperatorUid().orElseThrow();
        addresses.add("%s has %s key groups".formatted(uid, operator.getMaxParallelism()));
        for (OperatorSubtaskState subtask : operator.getStates()) {
          stateNames(subtask).forEach(name -> addresses.add(uid + " keeps " + name));
        }
      }
    }
    return addresses;
  }

  private Set<String> stateNames(OperatorSubtaskState subtask) throws IOException {
    Set<String> names = new TreeSet<>();
    subtask
        .getManagedOperatorState()
        .forEach(handle -> names.addAll(handle.getStateNameToPartitionOffsets().keySet()));
    for (KeyedStateHandle handle : subtask.getManagedKeyedState()) {
      try (InputStream in = ((KeyGroupsStateHandle) handle).openInputStream()) {
        KeyedBackendSerializationProxy<?> header = new KeyedBackendSerializationProxy<>(loader);
        header.read(new DataInputViewStreamWrapper(in));
        header.getStateMetaInfoSnapshots().forEach(state -> names.add(state.getName()));
      }
    }
    return names;
  }
}
