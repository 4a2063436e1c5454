package dev.bergwatch.connectors.notification;

import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.detect.Hint;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.groups.UnregisteredMetricsGroup;

/** What a started {@link Notifications} hands over and counts. */
public final class Received extends UnregisteredMetricsGroup {
  public final List<Hint> hints = new CopyOnWriteArrayList<>();
  private final Map<String, Counter> counters = new ConcurrentHashMap<>();

  public Notifications start(NotificationSettings settings, Map<String, String> positions) {
    return Notifications.start(settings, positions, Map.of(), this, hints::add);
  }

  public static ConfiguredCatalog lake(String type) {
    return new ConfiguredCatalog("lake", Map.of("type", type));
  }

  public List<String> tables() {
    return hints.stream().map(hint -> hint.name().subject()).toList();
  }

  public long count(String counter) {
    return counters.get(counter).getCount();
  }

  @Override
  public <C extends Counter> C counter(String name, C counter) {
    counters.put(name, counter);
    return counter;
  }
}
