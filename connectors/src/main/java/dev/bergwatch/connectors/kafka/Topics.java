package dev.bergwatch.connectors.kafka;

import java.io.Serializable;
import java.time.Duration;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What the topics are called, and how missing ones are created.
 *
 * @param names whole names, which the prefix does not apply to
 * @param replication null for the broker's default
 * @param retention null for the broker's default
 */
public record Topics(
    String prefix,
    Map<Topic, String> names,
    boolean create,
    int partitions,
    @Nullable Integer replication,
    @Nullable Duration retention)
    implements Serializable {

  public static final Topics DEFAULT = new Topics("bergwatch.", Map.of(), true, 6, null, null);

  private static final Pattern LEGAL_NAME = Pattern.compile("(?!\\.{1,2}$)[A-Za-z0-9._-]{1,249}");

  public Topics {
    names = Map.copyOf(names);
  }

  /** Whether Kafka accepts this as the name of a topic. */
  public static boolean isLegalName(String name) {
    return LEGAL_NAME.matcher(name).matches();
  }

  public String nameOf(Topic topic) {
    return names.getOrDefault(topic, prefix + topic.label());
  }
}
