package dev.bergwatch.cli.local;

import dev.bergwatch.connectors.storage.SetupException;
import java.io.BufferedInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.flink.runtime.checkpoint.Checkpoints;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/**
 * The folder in which in-process runs keep their position, held by one of them at a time.
 *
 * <p>Each run has a numbered folder for its checkpoints and its final savepoint. A run resumes from
 * the newest of those in the last run that saved any, and deletes earlier runs once it has saved
 * one itself. It never falls back on an older position, which would repeat events unannounced.
 */
final class StateDir implements AutoCloseable {
  private static final String RUN_PREFIX = "bergwatch-run-";
  private static final Pattern RUN = Pattern.compile(RUN_PREFIX + "\\d{1,18}");
  private static final String METADATA = "_metadata";

  /** Tells a run whose checkpoints have vanished from one that ended before its first. */
  private static final String SAVED_MARK = "saved";

  private final Path root;
  private final FileChannel lock;
  private final List<Path> earlierRuns;
  private final @Nullable Path position;
  private final Path run;

  private StateDir(Path root, FileChannel lock) throws IOException {
    this.root = root;
    this.lock = lock;
    this.earlierRuns = runsNewestFirst(root);
    this.position = newestPosition();
    long number = earlierRuns.isEmpty() ? 1 : numberOf(earlierRuns.get(0)) + 1;
    this.run = Files.createDirectory(root.resolve(RUN_PREFIX + number));
    for (Path earlier : earlierRuns) {
      // What a killed process left, or one that never got as far as a checkpoint.
      boolean needed = position != null && position.startsWith(earlier);
      FileUtils.deleteDirectory((needed ? scratchOf(earlier) : earlier).toFile());
    }
  }

  /** Locks the folder, creating it if need be, and finds the position to resume from. */
  static StateDir open(Path folder) {
    Path root = folder.toAbsolutePath().normalize();
    try {
      Files.createDirectories(root);
      FileChannel lock =
          FileChannel.open(
              root.resolve("bergwatch.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
      try {
        if (!tryLock(lock)) {
          throw new SetupException(
              "Another bergwatch process is using " + root,
              "Stop it, or give this one another state-dir");
        }
        return new StateDir(root, lock);
      } catch (IOException | RuntimeException e) {
        lock.close();
        throw e;
      }
    } catch (IOException e) {
      throw unusable(root, e);
    }
  }

  /** The checkpoint or savepoint to resume from; none for the very first run. */
  Optional<Path> position() {
    return Optional.ofNullable(position);
  }

  /** Where this run's checkpoints and its savepoint go. */
  Path run() {
    return run;
  }

  /** For temporary files, which the next run deletes if this one cannot. */
  Path scratch() {
    return scratchOf(run);
  }

  /** To be called once this run has a position of its own. */
  void positionSaved() {
    try {
      Files.write(run.resolve(SAVED_MARK), new byte[0]);
      for (Path earlier : earlierRuns) {
        FileUtils.deleteDirectory(earlier.toFile());
      }
    } catch (IOException e) {
      throw unusable(root, e);
    }
  }

  /**
   * What to do about a position that cannot be restored. The console's history may lie beside it.
   */
  String repairAdvice() {
    return "If it is damaged, restore %s from a backup, or delete the folders %s* in it to begin again at watch.start, with no gap for what happened in between"
        .formatted(root, RUN_PREFIX);
  }

  @Override
  public void close() {
    FileUtils.deleteDirectoryQuietly(scratch().toFile());
    try {
      lock.close();
    } catch (IOException e) {
      throw unusable(root, e);
    }
  }

  private @Nullable Path newestPosition() throws IOException {
    for (Path earlier : earlierRuns) {
      TreeMap<Long, Path> byId = new TreeMap<>();
      for (Path saved : children(earlier)) {
        if (Files.exists(saved.resolve(METADATA))) {
          byId.put(checkpointIdOf(saved), saved);
        }
      }
      if (!byId.isEmpty()) {
        return byId.lastEntry().getValue();
      }
      if (Files.exists(earlier.resolve(SAVED_MARK))) {
        throw new SetupException("The checkpoint in " + earlier + " is gone", repairAdvice());
      }
    }
    return null;
  }

  private long checkpointIdOf(Path saved) {
    try (DataInputStream in =
        new DataInputStream(
            new BufferedInputStream(Files.newInputStream(saved.resolve(METADATA))))) {
      return Checkpoints.loadCheckpointMetadata(in, getClass().getClassLoader(), uriOf(saved))
          .getCheckpointId();
    } catch (IOException | RuntimeException | OutOfMemoryError e) {
      // A corrupt length makes Flink ask for an absurd array, which harms nothing else.
      String why = e instanceof AccessDeniedException ? "may not be read" : "is corrupt";
      throw new SetupException("The checkpoint " + saved + " " + why, repairAdvice());
    }
  }

  /** Flink takes the path as it is, and would encode an encoded one a second time. */
  static String uriOf(Path path) {
    return "file:" + path.toUri().getPath();
  }

  private static boolean tryLock(FileChannel channel) throws IOException {
    try {
      return channel.tryLock() != null;
    } catch (OverlappingFileLockException e) {
      return false;
    }
  }

  private static List<Path> runsNewestFirst(Path root) throws IOException {
    return children(root).stream()
        .filter(child -> RUN.matcher(child.getFileName().toString()).matches())
        .sorted(Comparator.comparingLong(StateDir::numberOf).reversed())
        .toList();
  }

  private static long numberOf(Path run) {
    return Long.parseLong(run.getFileName().toString().substring(RUN_PREFIX.length()));
  }

  private static Path scratchOf(Path run) {
    return run.resolve("tmp");
  }

  private static List<Path> children(Path folder) throws IOException {
    try (Stream<Path> children = Files.list(folder)) {
      return children.toList();
    }
  }

  private static SetupException unusable(Path root, IOException e) {
    return new SetupException(
        "Cannot keep state in %s: %s".formatted(root, e),
        "Set state-dir to a folder that this user can write, on a disk with free space");
  }
}
