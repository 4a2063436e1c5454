package dev.bergwatch.model.event;

import dev.bergwatch.model.Internal;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** An encoded envelope that lacks only its id and the fields of its type. Immutable. */
@Internal
public final class EventTemplate {
  private static final byte[] BEFORE_ID =
      "{\"specversion\":\"1.0\",\"id\":\"".getBytes(StandardCharsets.US_ASCII);
  private static final byte[] HEX = "0123456789abcdef".getBytes(StandardCharsets.US_ASCII);
  private static final int ID_LENGTH = 32;

  private final String tableId;
  private final String key;
  private final EventType type;
  private final byte[] afterId;

  EventTemplate(String tableId, String key, EventType type, byte[] afterId) {
    this.tableId = tableId;
    this.key = key;
    this.type = type;
    this.afterId = afterId;
  }

  Event event(Fingerprint id, EventData data) {
    byte[] object = EventJson.bytes(data);
    return event(id, object, 1, object.length - 2);
  }

  /** Completes the event with JSON members, such as {@code "a":1,"b":2}, which are copied. */
  public Event event(Fingerprint id, byte[] members, int offset, int length) {
    int comma = length == 0 ? 0 : 1;
    byte[] json = new byte[BEFORE_ID.length + ID_LENGTH + afterId.length + comma + length + 2];
    System.arraycopy(BEFORE_ID, 0, json, 0, BEFORE_ID.length);
    int at = writeHex(id.low(), json, writeHex(id.high(), json, BEFORE_ID.length));
    System.arraycopy(afterId, 0, json, at, afterId.length);
    at += afterId.length;
    json[at] = ',';
    System.arraycopy(members, offset, json, at + comma, length);
    String text = new String(json, BEFORE_ID.length, ID_LENGTH, StandardCharsets.ISO_8859_1);
    return new Event(tableId, key, type, text, closed(json));
  }

  /** The event with one more member, such as {@code ,"c":3}, at the end of its data. */
  public static Event adding(Event event, byte[] member) {
    byte[] json = Arrays.copyOf(event.json(), event.json().length + member.length);
    System.arraycopy(member, 0, json, event.json().length - 2, member.length);
    return new Event(event.tableId(), event.key(), event.type(), event.id(), closed(json));
  }

  private static byte[] closed(byte[] json) {
    json[json.length - 2] = '}';
    json[json.length - 1] = '}';
    return json;
  }

  private static int writeHex(long value, byte[] out, int at) {
    for (int digit = 0; digit < 16; digit++) {
      out[at + digit] = HEX[(int) (value >>> (60 - 4 * digit)) & 0xf];
    }
    return at + 16;
  }
}
