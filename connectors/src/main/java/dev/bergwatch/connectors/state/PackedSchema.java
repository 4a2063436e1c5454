package dev.bergwatch.connectors.state;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A schema's JSON in a packed value. It is cut at the start of each field and never parsed, so any
 * text comes back the same. A plain field takes one byte and its name.
 */
final class PackedSchema {
  private static final Pattern FIELD_START =
      Pattern.compile(
          "\\{\"id\":(0|[1-9][0-9]{0,8}),\"name\":\"([^\"]*+)\",\"required\":(true|false),\"type\":");

  /** What most often lies between two starts. Frozen: stored values refer to these by index. */
  static final List<String> USUAL =
      List.of(
          "\"string\"},",
          "\"long\"},",
          "\"int\"},",
          "\"double\"},",
          "\"float\"},",
          "\"boolean\"},",
          "\"date\"},",
          "\"timestamp\"},",
          "\"timestamptz\"},",
          "\"binary\"},",
          "\"uuid\"},",
          "\"time\"},",
          "{\"type\":\"struct\",\"fields\":[",
          "{\"type\":\"struct\",\"schema-id\":0,\"fields\":[");

  private static final int REQUIRED = 1;
  private static final int ID_FOLLOWS = 2;
  private static final int FLAG_BITS = 2;

  private PackedSchema() {}

  /** The names come last and together, where they compress against each other. */
  static void write(StateWriter out, String json) {
    List<Field> fields = new ArrayList<>();
    Matcher start = FIELD_START.matcher(json);
    int from = 0;
    while (start.find()) {
      fields.add(
          new Field(
              json.substring(from, start.start()),
              Integer.parseInt(start.group(1)),
              start.group(2),
              start.group(3).equals("true")));
      from = start.end();
    }
    out.number(fields.size());
    int nextId = 1;
    for (Field field : fields) {
      int usual = USUAL.indexOf(field.before());
      int flags = (field.required() ? REQUIRED : 0) | (field.id() == nextId ? 0 : ID_FOLLOWS);
      out.number(usual << FLAG_BITS | flags);
      if (usual < 0) {
        out.text(field.before());
      }
      if (field.id() != nextId) {
        out.number(field.id() - nextId);
      }
      nextId = field.id() + 1;
    }
    out.text(json.substring(from));
    fields.forEach(field -> out.text(field.name()));
  }

  static String read(StateReader in) {
    List<Field> nameless = new ArrayList<>();
    int nextId = 1;
    for (int left = in.integer(); left > 0; left--) {
      int head = in.integer();
      String before = head < 0 ? in.text() : USUAL.get(head >> FLAG_BITS);
      int id = nextId + ((head & ID_FOLLOWS) == 0 ? 0 : in.integer());
      nameless.add(new Field(before, id, "", (head & REQUIRED) != 0));
      nextId = id + 1;
    }
    String end = in.text();
    StringBuilder json = new StringBuilder();
    for (Field field : nameless) {
      json.append(field.before()).append("{\"id\":").append(field.id());
      json.append(",\"name\":\"").append(in.text());
      json.append("\",\"required\":").append(field.required()).append(",\"type\":");
    }
    return json.append(end).toString();
  }

  /** The text before a field holds the type of the field before it. */
  private record Field(String before, int id, String name, boolean required) {}
}
