package dev.bergwatch.connectors.control;

import dev.bergwatch.connectors.control.CommandSource.Batch;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Both ends of the way that commands take without Kafka. The sender leaves {@code ID.command} in
 * {@code state-dir/control}, and the job puts {@code ID.answer} in its place. Every method fails
 * with {@link SetupException}.
 */
public final class CommandFolder implements CommandSource {
  private static final String COMMAND = ".command";
  private static final String ANSWER = ".answer";

  /** A read looks at no more files than this. */
  private static final int MAX_LISTED = 1000;

  /** An answer that nobody has fetched for this long is deleted. */
  private static final long ANSWER_KEPT_MS = Duration.ofHours(1).toMillis();

  private final Path folder;
  private final InstantSource clock;

  public CommandFolder(Path stateDir, InstantSource clock) {
    this.folder = stateDir.toAbsolutePath().normalize().resolve("control");
    this.clock = clock;
  }

  /** The folder must exist: without it no job has listened there. */
  public void send(Command command) {
    if (!Files.isDirectory(folder)) {
      throw new SetupException(
          "No job takes commands from " + folder.getParent(),
          "Start the job, or run this where state-dir names the job's folder");
    }
    try {
      write(command.id() + COMMAND, command.toJson());
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** Takes the job's answer, if it has come. */
  public Optional<ChangeEvent> takeAnswer(String commandId) {
    Path file = folder.resolve(commandId + ANSWER);
    try {
      ChangeEvent answer = ChangeEvent.parse(Files.readAllBytes(file));
      Files.deleteIfExists(file);
      return Optional.of(answer);
    } catch (NoSuchFileException e) {
      return Optional.empty();
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  /** Without the path, since the folder moves with the checkpoints in it. */
  @Override
  public String name() {
    return "state-dir";
  }

  @Override
  public Batch read(Position from) {
    try {
      Files.createDirectories(folder);
      List<Command> commands = new ArrayList<>();
      int junk = 0;
      for (Path file : filesEndingIn(COMMAND)) {
        Command command;
        try {
          command = commandIn(file);
        } catch (IOException mayPass) {
          junk++;
          continue;
        }
        junk += command == null ? 1 : 0;
        if (command == null || writtenMs(file) < from.sinceMs()) {
          Files.deleteIfExists(file);
        } else {
          commands.add(command);
        }
      }
      commands.sort(Comparator.comparingLong(Command::sentAtMs));
      return new Batch(
          commands.stream().limit(MAX_PER_READ).toList(),
          from,
          junk,
          commands.size() <= MAX_PER_READ);
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  @Override
  public void settle(String commandId, @Nullable Event answer) {
    try {
      if (answer != null) {
        write(commandId + ANSWER, answer.json());
      }
      Files.deleteIfExists(folder.resolve(commandId + COMMAND));
      for (Path file : filesEndingIn(ANSWER)) {
        if (writtenMs(file) < clock.millis() - ANSWER_KEPT_MS) {
          Files.deleteIfExists(file);
        }
      }
    } catch (IOException e) {
      throw unusable(e);
    }
  }

  @Override
  public void close() {}

  /** Null unless it holds the command that its name promises, by which it is settled. */
  private static @Nullable Command commandIn(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      return Command.parse(in.readNBytes(Command.MAX_BYTES + 1))
          .filter(command -> file.endsWith(command.id() + COMMAND))
          .orElse(null);
    }
  }

  private List<Path> filesEndingIn(String suffix) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.toString().endsWith(suffix) && Files.isRegularFile(file))
          .limit(MAX_LISTED)
          .toList();
    }
  }

  /** Zero for a file that has just gone. */
  private static long writtenMs(Path file) {
    return file.toFile().lastModified();
  }

  /** The other end never sees a part of the file. */
  private void write(String name, byte[] content) throws IOException {
    Path partial = Files.write(folder.resolve(name + ".partial"), content);
    // A file system's own clock may be coarser than the one that the time is compared with.
    Files.setLastModifiedTime(partial, FileTime.from(clock.instant()));
    Files.move(partial, folder.resolve(name), StandardCopyOption.ATOMIC_MOVE);
  }

  private SetupException unusable(IOException e) {
    return new SetupException(
        "Cannot use %s for commands: %s".formatted(folder, e),
        "Run as a user who may write to that folder");
  }
}
