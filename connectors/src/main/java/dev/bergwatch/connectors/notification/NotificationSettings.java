package dev.bergwatch.connectors.notification;

import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.model.policy.Masking;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Where notifications come from. Secret references are kept as they were written.
 *
 * @param http null when the job has no port
 * @param kafka the client settings for the sources that name a topic
 * @param masking as for events, so that a claim by content can be compared with them
 */
public record NotificationSettings(
    @Nullable Listener http, List<Source> sources, @Nullable KafkaSettings kafka, Masking masking)
    implements Serializable {
  public static final NotificationSettings NONE =
      new NotificationSettings(null, List.of(), null, Masking.DEFAULT);

  /** Each topic or queue takes a thread and a client. */
  public static final int MAX_SOURCES = 64;

  public NotificationSettings {
    sources = List.copyOf(sources);
  }

  /** Whether some source is for the catalog. */
  public boolean covers(String catalog) {
    return sources.stream().anyMatch(source -> source.catalog().equals(catalog));
  }

  /** The catalogs for which a message may come with an author's claim. */
  public Set<String> catalogsWithAuthors() {
    return sources.stream()
        .filter(Source::namesAuthors)
        .map(Source::catalog)
        .collect(Collectors.toUnmodifiableSet());
  }

  /**
   * @param token what every request must bear; null lets in whoever reaches the port
   */
  public record Listener(String bind, int port, @Nullable String token) implements Serializable {
    public static final String LOOPBACK = "127.0.0.1";

    /** The token may be a literal secret. */
    @Override
    public String toString() {
      return bind + ":" + port;
    }
  }

  /**
   * One sender of messages about one catalog. With neither a topic nor a queue, it posts them.
   *
   * @param target gives the catalog's name, its type and its AWS credentials
   * @param sqs a queue's URL
   * @param filters what a message must say to be ours, by the names in {@link Format#filters}
   */
  public record Source(
      String name,
      ConfiguredCatalog target,
      Format format,
      @Nullable String topic,
      @Nullable String sqs,
      Map<String, String> filters)
      implements Serializable {
    /** Behind any other catalog, the server writes the metadata file, or a rename commits it. */
    private static final Set<String> CLIENT_WRITES_METADATA =
        Set.of("jdbc", "hive", "glue", "nessie");

    public Source {
      filters = Map.copyOf(filters);
    }

    public static Source overHttp(String name, ConfiguredCatalog target, Format format) {
      return new Source(name, target, format, null, null, Map.of());
    }

    public String catalog() {
      return target.name();
    }

    public boolean isHttp() {
      return topic == null && sqs == null;
    }

    /** The transport, in words that hold no secret. */
    public String describe() {
      if (isHttp()) {
        return "POST " + NotificationHandler.PATH + name;
      }
      return topic == null ? "an SQS queue" : "topic " + topic;
    }

    boolean namesAuthors() {
      return switch (format) {
        case PLAIN, GLUE, LAKEKEEPER -> true;
        case S3 -> CLIENT_WRITES_METADATA.contains(target.type());
        case GCS, POLARIS -> false;
      };
    }

    /** Whether the filter is unset, or the message has its value. */
    boolean admits(String filter, @Nullable String value) {
      String wanted = filters.get(filter);
      return wanted == null || wanted.equalsIgnoreCase(value);
    }

    @Override
    public String toString() {
      return name + " (" + describe() + ")";
    }
  }
}
