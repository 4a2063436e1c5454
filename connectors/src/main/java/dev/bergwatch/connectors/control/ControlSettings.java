package dev.bergwatch.connectors.control;

import dev.bergwatch.connectors.kafka.KafkaSettings;
import java.io.Serializable;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Where commands come from: the control topic, or else a folder, or nowhere.
 *
 * @param stateDir of an in-process run
 * @param rules the names of the rules that can be silenced
 */
public record ControlSettings(
    @Nullable KafkaSettings kafka, @Nullable String stateDir, Set<String> rules)
    implements Serializable {
  public static final ControlSettings NONE = new ControlSettings(null, null, Set.of());

  public ControlSettings {
    rules = Set.copyOf(rules);
  }

  /** Connects to nothing. */
  public Optional<CommandSource> source(InstantSource clock) {
    return kafka != null
        ? Optional.of(new CommandTopic(kafka, clock))
        : Optional.ofNullable(stateDir).map(folder -> new CommandFolder(Path.of(folder), clock));
  }
}
