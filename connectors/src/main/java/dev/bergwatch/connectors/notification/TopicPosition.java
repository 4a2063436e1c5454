package dev.bergwatch.connectors.notification;

import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * How far a topic has been read, stored as {@code topic:0=12,1=7}. One thread reads and moves it;
 * any may ask for its {@link #text}.
 */
final class TopicPosition {
  private static final Pattern OFFSET = Pattern.compile("(\\d{1,9})=(\\d{1,18})");

  private final String prefix;
  private final SortedMap<Integer, Long> offsets = new TreeMap<>();
  private volatile @Nullable String text;

  /** A position that is garbled, or is another topic's, counts as none. */
  TopicPosition(String topic, @Nullable String stored) {
    prefix = topic + ":";
    if (stored == null || !stored.startsWith(prefix)) {
      return;
    }
    String list = stored.substring(prefix.length());
    for (String entry : list.isEmpty() ? new String[0] : list.split(",", -1)) {
      Matcher offset = OFFSET.matcher(entry);
      if (!offset.matches()) {
        offsets.clear();
        return;
      }
      offsets.put(Integer.parseInt(offset.group(1)), Long.parseLong(offset.group(2)));
    }
    text = stored;
  }

  /** Null until a broker has answered. */
  @Nullable String text() {
    return text;
  }

  /**
   * Where to read a partition from, given its end. One that has appeared since we first looked
   * holds only what we have not seen.
   */
  long start(int partition, long end) {
    return text == null ? end : Math.min(end, offsets.getOrDefault(partition, 0L));
  }

  /** With no offsets, this notes that the topic has been looked for. */
  void advance(Map<Integer, Long> next) {
    offsets.putAll(next);
    text =
        offsets.entrySet().stream()
            .map(offset -> offset.getKey() + "=" + offset.getValue())
            .collect(Collectors.joining(",", prefix, ""));
  }
}
