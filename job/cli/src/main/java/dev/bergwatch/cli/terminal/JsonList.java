package dev.bergwatch.cli.terminal;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.model.event.EventJson;
import java.nio.charset.StandardCharsets;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The JSON form of a list, written as it grows: {@code $schema}, {@code items}, the command's own
 * fields, then {@code total}, {@code returned} and {@code truncated}. Values are encoded as in
 * events, so records get snake_case names. Nothing is printed before the first item.
 */
public final class JsonList {
  private final Terminal terminal;
  private final String command;
  private final int limit;
  private final Map<String, @Nullable Object> fields = new LinkedHashMap<>();
  private @Nullable String pending;
  private long total;
  private long returned;

  /**
   * An empty list.
   *
   * @param command ends the {@code $schema}
   * @param limit from {@link ListOptions#limit}
   */
  public JsonList(Terminal terminal, String command, int limit) {
    this.terminal = terminal;
    this.command = command;
    this.limit = limit;
  }

  /** Counts the item, and prints it if the limit allows. */
  public void add(Object item) {
    total++;
    if (returned < limit) {
      terminal.println(pending == null ? opening() : pending + ",");
      pending = encode(item);
      returned++;
    }
  }

  public JsonList addAll(Iterable<?> items) {
    items.forEach(this::add);
    return this;
  }

  /** Counts items that are not printed. */
  public JsonList skip(long items) {
    total += items;
    return this;
  }

  /** Adds a field beside {@code items}. */
  public JsonList field(String name, @Nullable Object value) {
    fields.put(name, value);
    return this;
  }

  public void finish() {
    terminal.println(pending == null ? opening() : pending);
    field("total", total).field("returned", returned).field("truncated", returned < total);
    terminal.println("]," + encode(fields).substring(1));
  }

  /** One line of JSON that is harmless on a screen. */
  public static String encode(Object value) {
    return Text.safe(new String(EventJson.bytes(value), StandardCharsets.UTF_8));
  }

  private String opening() {
    return "{\"$schema\":\"bergwatch/v1/" + command + "\",\"items\":[";
  }
}
