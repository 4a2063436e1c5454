package dev.bergwatch.cli.options;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.connectors.control.Command;
import dev.bergwatch.connectors.control.CommandFolder;
import dev.bergwatch.connectors.control.CommandSender;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topic;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.CommandCompleted;
import dev.bergwatch.model.event.EventType;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How a command reaches the running job, and how long it waits for the answer. */
public final class JobOptions {
  /**
   * A job that begins afresh ignores what was sent before, so a command is sent again this often.
   * Its id keeps it from taking effect twice.
   */
  private static final Duration RESEND = Duration.ofSeconds(10);

  private static final Duration FOLDER_POLL = Duration.ofMillis(50);
  private static final Duration LEAST_TIMEOUT = Duration.ofSeconds(30);

  /** The answer waits for one checkpoint, and under exactly-once for another. */
  private static final int CHECKPOINTS_AWAITED = 4;

  @Mixin private ConfigOption configOption;

  @Option(
      names = "--timeout",
      paramLabel = "DURATION",
      description =
          "How long to wait for the job's answer. Default: 30s, or four checkpoint intervals.")
  private @Nullable Duration timeout;

  private final InstantSource clock = InstantSource.system();

  /**
   * Sends a command in this user's name, and returns the answer if the job accepted it.
   *
   * @throws CommandFailure if the job refused it, or none answered
   */
  public CommandCompleted ask(Function<Command.Sender, Command> make) {
    Config config = Config.loadPart(configOption.path());
    Duration patience =
        Objects.requireNonNullElse(
            timeout,
            Collections.max(
                List.of(
                    LEAST_TIMEOUT, checkpointInterval(config).multipliedBy(CHECKPOINTS_AWAITED))));
    Command command =
        make.apply(new Command.Sender(System.getProperty("user.name"), clock.millis()));
    if (!command.fits()) {
      throw CommandFailure.usage("The command is too long.", "Shorten its arguments.");
    }
    KafkaSettings kafka = config.kafka();
    CommandCompleted answer =
        (kafka == null
                ? throughFolder(config, command, patience)
                : throughKafka(kafka, command, patience))
            .orElseThrow(() -> unanswered(command, patience))
            .data(CommandCompleted.class);
    if (answer.status() != CommandCompleted.Status.ACCEPTED) {
      throw CommandFailure.failed("refused", "The job refused the command. " + answer.detail(), "");
    }
    return answer;
  }

  /** Flink's own option wins. A cluster's is out of sight. */
  private static Duration checkpointInterval(Config config) {
    return Configuration.fromMap(config.flink())
        .getOptional(CheckpointingOptions.CHECKPOINTING_INTERVAL)
        .orElse(config.checkpointInterval());
  }

  private Optional<ChangeEvent> throughFolder(Config config, Command command, Duration patience) {
    CommandFolder folder = new CommandFolder(config.stateDir(), clock);
    Attempts attempts = new Attempts(() -> folder.send(command), patience);
    Optional<ChangeEvent> answer = Optional.empty();
    while (answer.isEmpty() && attempts.goOn()) {
      LockSupport.parkNanos(FOLDER_POLL.toNanos());
      answer = folder.takeAnswer(command.id());
    }
    return answer;
  }

  private Optional<ChangeEvent> throughKafka(
      KafkaSettings kafka, Command command, Duration patience) {
    List<ChangeEvent> answers = new ArrayList<>();
    try (CommandSender sender = new CommandSender(kafka);
        TopicReader changes = TopicReader.open(kafka, List.of(Topic.CHANGES))) {
      Attempts attempts = new Attempts(() -> sender.send(command), patience);
      // The first batch comes once the reader stands at the topic's end, so no answer is missed.
      changes.read(
          null,
          true,
          batch -> {
            batch.forEach(sent -> answerTo(command, sent.json()).ifPresent(answers::add));
            return answers.isEmpty() && attempts.goOn();
          });
    }
    return answers.stream().findFirst();
  }

  private static Optional<ChangeEvent> answerTo(Command command, byte[] json) {
    // The topic may be busy, so only what names the command is parsed.
    return new String(json, UTF_8).contains("\"command_id\":\"" + command.id())
        ? ChangeEvent.tryParse(json).filter(event -> event.type() == EventType.COMMAND_COMPLETED)
        : Optional.empty();
  }

  private static CommandFailure unanswered(Command command, Duration patience) {
    return CommandFailure.failed(
        "no_answer",
        "No job answered within %s.".formatted(Text.duration(patience)),
        command.command() == CommandCompleted.Kind.LIST_SILENCES
            ? "Check that the job is running, and its log."
            : "Check that the job is running, and its log; for rare checkpoints, raise --timeout. The command %s waits: a job that resumes from its saved state will still take it."
                .formatted(command.id()));
  }

  /** Sends a command, and again from time to time, until the patience is spent. */
  private final class Attempts {
    private final Runnable send;
    private final Duration patience;
    private @Nullable Instant first;
    private Instant next = Instant.MIN;

    Attempts(Runnable send, Duration patience) {
      this.send = send;
      this.patience = patience;
    }

    boolean goOn() {
      Instant now = clock.instant();
      if (first == null) {
        first = now;
      } else if (Duration.between(first, now).compareTo(patience) >= 0) {
        return false;
      }
      if (!now.isBefore(next)) {
        send.run();
        next = now.plus(RESEND);
      }
      return true;
    }
  }
}
