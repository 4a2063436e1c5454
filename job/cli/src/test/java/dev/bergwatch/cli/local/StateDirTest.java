package dev.bergwatch.cli.local;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bergwatch.connectors.storage.SetupException;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.runtime.checkpoint.metadata.CheckpointMetadata;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StateDirTest {
  @TempDir Path folder;

  @Test
  void resumesFromTheHighestCheckpointOfTheLastRunThatSavedOne() throws IOException {
    Path newest;
    try (StateDir first = StateDir.open(folder)) {
      assertThat(first.position()).isEmpty();
      save(first, "chk-9", 9);
      save(first, "savepoint-abc", 8);
      newest = save(first, "chk-10", 10);
      Files.createDirectory(first.run().resolve("chk-11"));
    }
    StateDir.open(folder).close();

    try (StateDir third = StateDir.open(folder)) {
      assertThat(third.position()).contains(newest);
    }
  }

  @Test
  void keepsAnEarlierRunUntilItHasAPositionOfItsOwnAndLeavesOtherFilesAlone() throws IOException {
    Path notes = Files.createDirectory(folder.resolve("run-1"));
    Path old;
    try (StateDir first = StateDir.open(folder)) {
      old = save(first, "chk-1", 1);
    }
    try (StateDir second = StateDir.open(folder)) {
      assertThat(old).exists();
      save(second, "chk-2", 2);
      second.positionSaved();
    }

    assertThat(old.getParent()).doesNotExist();
    assertThat(notes).exists();
  }

  @ParameterizedTest
  @ValueSource(strings = {"empty", "truncated", "garbled", "deleted"})
  void aDamagedCheckpointIsAnErrorEvenBesideAnOlderOne(String damage) throws IOException {
    Path metadata;
    try (StateDir first = StateDir.open(folder)) {
      save(first, "chk-1", 1);
    }
    try (StateDir second = StateDir.open(folder)) {
      metadata = save(second, "chk-2", 2).resolve("_metadata");
      Files.createFile(second.run().resolve("saved"));
    }
    switch (damage) {
      case "empty" -> Files.write(metadata, new byte[0]);
      case "truncated" -> Files.write(metadata, Arrays.copyOf(Files.readAllBytes(metadata), 18));
      case "garbled" -> Files.writeString(metadata, "not a checkpoint at all");
      default -> Files.delete(metadata);
    }

    for (int attempt = 0; attempt < 2; attempt++) {
      assertThatExceptionOfType(SetupException.class)
          .isThrownBy(() -> StateDir.open(folder))
          .withMessageContaining(metadata.getParent().getParent().toString())
          .satisfies(e -> assertThat(e.fix()).contains("backup"));
    }
  }

  @Test
  void admitsOneRunAtATime() {
    StateDir first = StateDir.open(folder);
    assertThatThrownBy(() -> StateDir.open(folder))
        .hasMessageStartingWith("Another bergwatch process");
    first.close();
    StateDir.open(folder).close();
  }

  @Test
  void aFileInItsPlaceIsExplained() throws IOException {
    Path file = Files.createFile(folder.resolve("state"));

    assertThatThrownBy(() -> StateDir.open(file))
        .hasMessageStartingWith("Cannot keep state in " + file);
  }

  private static Path save(StateDir state, String name, long id) throws IOException {
    Path saved = Files.createDirectory(state.run().resolve(name));
    try (OutputStream out = Files.newOutputStream(saved.resolve("_metadata"))) {
      Checkpoints.storeCheckpointMetadata(new CheckpointMetadata(id, List.of(), List.of()), out);
    }
    return saved;
  }
}
