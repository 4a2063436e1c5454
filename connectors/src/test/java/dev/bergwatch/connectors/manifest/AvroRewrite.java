package dev.bergwatch.connectors.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;

/** Writes an Avro file again, in place, as another writer might have written it. */
public final class AvroRewrite {
  private final Path file;
  private final Map<String, byte[]> header = new HashMap<>();
  private final List<GenericRecord> records = new ArrayList<>();
  private Schema schema;
  private String codec = "deflate";
  private int blockBytes = 64_000;

  public AvroRewrite(String location) {
    file = TestTable.local(location);
    try (var in =
        new DataFileStream<GenericRecord>(Files.newInputStream(file), new GenericDatumReader<>())) {
      schema = in.getSchema();
      in.getMetaKeys().stream()
          .filter(key -> !key.startsWith("avro."))
          .forEach(key -> header.put(key, in.getMeta(key)));
      in.forEach(records::add);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public AvroRewrite records(Consumer<List<GenericRecord>> edit) {
    edit.accept(records);
    return this;
  }

  public AvroRewrite each(Consumer<GenericRecord> edit) {
    records.forEach(edit);
    return this;
  }

  public AvroRewrite encoding(String newCodec, int newBlockBytes) {
    codec = newCodec;
    blockBytes = newBlockBytes;
    return this;
  }

  /** Edits the JSON of every record's list of fields, at any depth. */
  public AvroRewrite fields(Consumer<List<JsonNode>> edit) {
    JsonNode json = EventJson.tree(schema.toString());
    editFields(json, edit);
    schema = new Schema.Parser().setValidateDefaults(false).parse(json.toString());
    return this;
  }

  public AvroRewrite without(String... names) {
    return fields(
        all -> all.removeIf(field -> List.of(names).contains(field.get("name").asText())));
  }

  public void write() {
    try (var out = new DataFileWriter<>(new GenericDatumWriter<>(schema))) {
      header.forEach(out::setMeta);
      out.setCodec(CodecFactory.fromString(codec)).setSyncInterval(blockBytes);
      out.create(schema, file.toFile());
      for (GenericRecord record : records) {
        out.append(fit(record, schema));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static void editFields(JsonNode node, Consumer<List<JsonNode>> edit) {
    node.forEach(child -> editFields(child, edit));
    if (node.get("fields") instanceof ArrayNode array) {
      List<JsonNode> fields = new ArrayList<>();
      array.forEach(fields::add);
      edit.accept(fields);
      array.removeAll().addAll(fields);
    }
  }

  /** Carries a value over by field name. A new field gets its default. */
  private static Object fit(Object value, Schema target) {
    Schema type =
        target.isUnion()
            ? target.getTypes().stream().filter(each -> !each.isNullable()).findAny().orElse(target)
            : target;
    if (value instanceof GenericRecord old) {
      GenericRecord copy = new GenericData.Record(type);
      for (Schema.Field field : type.getFields()) {
        copy.put(
            field.pos(),
            old.hasField(field.name())
                ? fit(old.get(field.name()), field.schema())
                : GenericData.get().getDefaultValue(field));
      }
      return copy;
    } else if (value instanceof List<?> pairs && type.getType() == Schema.Type.MAP) {
      Map<String, Object> map = new HashMap<>();
      pairs.stream()
          .map(GenericRecord.class::cast)
          .forEach(pair -> map.put(pair.get("key").toString(), pair.get("value")));
      return map;
    } else if (type.getType() == Schema.Type.ENUM) {
      return new GenericData.EnumSymbol(type, value);
    } else if (value instanceof List<?> items) {
      return items.stream().map(item -> fit(item, type.getElementType())).toList();
    }
    return value;
  }
}
