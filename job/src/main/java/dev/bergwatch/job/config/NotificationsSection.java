package dev.bergwatch.job.config;

import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.analysis.settings.Spelling;
import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.kafka.KafkaSettings;
import dev.bergwatch.connectors.kafka.Topics;
import dev.bergwatch.connectors.notification.Format;
import dev.bergwatch.connectors.notification.NotificationSettings;
import dev.bergwatch.connectors.notification.NotificationSettings.Listener;
import dev.bergwatch.connectors.notification.NotificationSettings.Source;
import dev.bergwatch.connectors.storage.Secrets;
import dev.bergwatch.model.policy.Masking;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The {@code http} and {@code notifications} sections. No problem repeats a token or a URL. */
public final class NotificationsSection {
  private static final Pattern NAME = Pattern.compile("[A-Za-z0-9_-]{1,64}");

  /** A host's name would have to be looked up while the job starts. */
  private static final Pattern ADDRESS =
      Pattern.compile("\\d{1,3}(\\.\\d{1,3}){3}|[\\p{XDigit}.]*:[\\p{XDigit}:.]+");

  private NotificationsSection() {}

  public static NotificationSettings read(
      Section http,
      Section notifications,
      Map<String, Map<String, String>> catalogs,
      @Nullable KafkaSettings kafka,
      Masking masking) {
    Listener listener = listener(http);
    List<Source> sources = new ArrayList<>();
    Set<String> queues = new HashSet<>();
    boolean anyPosts = false;
    for (String name : notifications.keys()) {
      if (!NAME.matcher(name).matches()) {
        notifications.problem(
            name, "a source's name is part of a URL, so use at most 64 letters, digits, _ and -.");
      }
      Section section = notifications.section(name);
      Source source = source(name, section, catalogs);
      sources.add(source);
      boolean posts = !section.has("topic") && !section.has("sqs");
      anyPosts |= posts;
      if (posts && !http.present() && section.has("format")) {
        section.problem(
            "with neither topic nor sqs it comes over HTTP, but http.port is missing. Add http: {port: 8090}.");
      } else if (section.has("topic") && section.has("sqs")) {
        section.problem("sqs", "topic is set too. Keep one.");
      } else if (section.has("topic") && kafka == null) {
        section.problem("topic", "there is no kafka section to name the brokers. Add one.");
      } else if (section.has("sqs") && !source.format().comesBySqs()) {
        section.problem(
            "sqs",
            Values.name(source.format()) + " messages do not come by SQS. Use a topic, or HTTP.");
      } else if (source.sqs() != null && !queues.add(source.sqs())) {
        section.problem(
            "sqs",
            "another source has this queue, and would take its messages. Give each its own.");
      }
    }
    if (anyPosts && http.has("bind") && !http.has("token")) {
      http.problem(
          "bind", "needs token, or whoever reaches the port could name authors. Add http.token.");
    } else if (!anyPosts) {
      http.noEffectOf(
          List.of("token"),
          "it guards only notifications, and none comes over HTTP. /health and /metrics are open.");
    }
    if (sources.size() > NotificationSettings.MAX_SOURCES) {
      notifications.problem(
          "more than " + NotificationSettings.MAX_SOURCES + " sources. Let senders share one.");
    }
    return sources.isEmpty() && listener == null
        ? NotificationSettings.NONE
        : new NotificationSettings(listener, sources, kafka, masking);
  }

  private static @Nullable Listener listener(Section http) {
    if (http.present()) {
      http.require("port");
    }
    Integer port = http.optional("port", text -> (int) Values.whole(text, 1, 65_535));
    String bind = http.parsed("bind", NotificationsSection::address, Listener.LOOPBACK);
    String token = http.optionalText("token");
    if (token != null && token.isBlank()) {
      http.problem("token", "is empty. Name a secret, as in ${env:NOTIFICATION_TOKEN}.");
    }
    return port == null ? null : new Listener(bind, port, token);
  }

  private static Source source(
      String name, Section section, Map<String, Map<String, String>> catalogs) {
    section.require("format");
    Format format = section.optional("format", text -> Values.choice(text, Format.class));
    Map<String, String> filters = new HashMap<>();
    // Without a format, any format's filter may be meant, and is no second problem.
    for (Format candidate : format == null ? List.of(Format.values()) : List.of(format)) {
      for (String filter : candidate.filters()) {
        String value = section.optional(filter, NotificationsSection::filter);
        if (value != null) {
          filters.put(filter, value);
        }
      }
    }
    String catalog = catalog(section, catalogs.keySet());
    return new Source(
        name,
        new ConfiguredCatalog(catalog, catalogs.getOrDefault(catalog, Map.of())),
        format == null ? Format.PLAIN : format,
        section.optional("topic", NotificationsSection::topic),
        section.optional("sqs", NotificationsSection::queue),
        filters);
  }

  private static String catalog(Section source, Set<String> catalogs) {
    String named = source.optionalText("catalog");
    if (named == null) {
      if (catalogs.size() == 1) {
        return catalogs.iterator().next();
      }
      source.require("catalog");
      return "";
    }
    if (!catalogs.contains(named)) {
      source.problem(
          "catalog",
          "unknown catalog. "
              + (catalogs.isEmpty() ? "Add it under catalogs." : Spelling.advice(named, catalogs)));
    }
    return named;
  }

  private static String address(String text) {
    if (!Secrets.hasReference(text) && !ADDRESS.matcher(text).matches()) {
      throw new IllegalArgumentException("expected an IP address, such as 0.0.0.0 for all");
    }
    return text;
  }

  private static String topic(String text) {
    if (!Topics.isLegalName(text)) {
      throw new IllegalArgumentException(
          "a topic's name has at most 249 letters, digits, dots, _ and -");
    }
    return text;
  }

  private static String queue(String text) {
    if (!Secrets.hasReference(text) && !text.matches("https?://[\\w.:\\[\\]-]+/[\\w./-]+")) {
      throw new IllegalArgumentException(
          "expected a queue's URL, such as https://sqs.eu-west-1.amazonaws.com/111111111111/lake");
    }
    return text;
  }

  private static String filter(String text) {
    if (text.isBlank() || Secrets.hasReference(text)) {
      throw new IllegalArgumentException("expected the value itself, as the messages have it");
    }
    return text;
  }
}
