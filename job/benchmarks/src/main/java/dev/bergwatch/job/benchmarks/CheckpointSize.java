package dev.bergwatch.job.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.flink.runtime.checkpoint.Checkpoints;

/**
 * The size of a completed checkpoint.
 *
 * @param bytes of all its files
 * @param byUid of each operator's state
 */
record CheckpointSize(long bytes, Map<String, Long> byUid) {
  /** Of one that has completed in the state folder since then, if any has. */
  static Optional<CheckpointSize> since(Path state, long millis) {
    try (Stream<Path> files = Files.walk(state, 3)) {
      Optional<Path> metadata =
          files
              .filter(file -> file.endsWith("_metadata") && file.toFile().lastModified() > millis)
              .findFirst();
      return metadata.isEmpty() ? Optional.empty() : Optional.of(read(metadata.get()));
    } catch (IOException | UncheckedIOException replacedMeanwhile) {
      return Optional.empty();
    }
  }

  long bytesOf(String uid) {
    return byUid.getOrDefault(uid, 0L);
  }

  private static CheckpointSize read(Path metadata) throws IOException {
    Path folder = requireNonNull(metadata.getParent());
    try (Stream<Path> files = Files.list(folder);
        DataInputStream in =
            new DataInputStream(new BufferedInputStream(Files.newInputStream(metadata)))) {
      long bytes = files.mapToLong(file -> file.toFile().length()).sum();
      Map<String, Long> byUid = new TreeMap<>();
      Checkpoints.loadCheckpointMetadata(
              in, CheckpointSize.class.getClassLoader(), folder.toString())
          .getOperatorStates()
          .forEach(
              operator ->
                  byUid.merge(
                      operator.getOperatorUid().orElse(""), operator.getStateSize(), Long::sum));
      return new CheckpointSize(bytes, byUid);
    }
  }
}
