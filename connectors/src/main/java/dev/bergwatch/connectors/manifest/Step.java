package dev.bergwatch.connectors.manifest;

import dev.bergwatch.model.value.TextBuffer;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ObjLongConsumer;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;

/**
 * Reads one Avro value into a target. Steps are put together once for each writer's schema, so
 * reading a record decides nothing about names, ids or order.
 *
 * <p>The factories throw {@link IllegalArgumentException} for a type that cannot hold the value.
 */
@FunctionalInterface
interface Step<T> {
  /**
   * Manifests nest four levels deep and have about fifty fields, plus one for each partition field.
   */
  int MAX_DEPTH = 32;

  int MAX_VALUES = 10_000;

  void read(Block in, T target) throws IOException;

  /** Parses a writer's schema. Some leave names in it that Avro forbids. */
  static Schema parse(String json) {
    Schema schema =
        new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false).parse(json);
    countValues(schema, 0);
    return schema;
  }

  /** The field's Iceberg id: the one it carries, else the one that its name has, else -1. */
  static int id(Schema.Field field, Map<String, Integer> byName) {
    return field.getObjectProp("field-id") instanceof Number id
        ? id.intValue()
        : byName.getOrDefault(field.name(), -1);
  }

  /** Applies to the value itself, or to each branch of a union. A null leaves the target alone. */
  static <T> Step<T> optional(Schema schema, Function<Schema, Step<T>> value) {
    if (schema.getType() == Schema.Type.NULL) {
      return (in, target) -> {};
    } else if (!schema.isUnion()) {
      return value.apply(schema);
    }
    List<Step<T>> branches = new ArrayList<>();
    schema.getTypes().forEach(branch -> branches.add(branch(branch, value)));
    return (in, target) -> branches.get(in.readInt()).read(in, target);
  }

  static <T> Step<T> record(Schema schema, Function<Schema.Field, Step<T>> field) {
    return optional(
        schema,
        record -> {
          List<Step<T>> steps = new ArrayList<>();
          record.getFields().forEach(each -> steps.add(field.apply(each)));
          return (in, target) -> {
            for (int i = 0; i < steps.size(); i++) {
              steps.get(i).read(in, target);
            }
          };
        });
  }

  static <T> Step<T> array(Schema schema, Function<Schema, Step<T>> item) {
    return optional(schema, array -> repeated(item.apply(array.getElementType())));
  }

  /** An int or a long, which Avro encodes alike; or a boolean, as 0 or 1. */
  static <T> Step<T> number(Schema schema, ObjLongConsumer<T> set) {
    return optional(
        schema,
        value ->
            switch (value.getType()) {
              case INT, LONG -> (in, target) -> set.accept(target, in.readLong());
              case BOOLEAN -> (in, target) -> set.accept(target, in.readBoolean() ? 1 : 0);
              default -> throw unexpected(value, "a number");
            });
  }

  static <T> Step<T> bytes(Schema schema, Function<T, ByteSlice> slice) {
    return optional(
        schema,
        value ->
            switch (value.getType()) {
              case STRING, BYTES -> (in, target) -> in.readBytes(slice.apply(target));
              case FIXED -> (in, target) -> in.readFixed(value.getFixedSize(), slice.apply(target));
              case ENUM -> {
                List<byte[]> symbols =
                    value.getEnumSymbols().stream().map(TextBuffer::utf8).toList();
                yield (in, target) -> {
                  byte[] symbol = symbols.get(in.readInt());
                  slice.apply(target).point(symbol, 0, symbol.length);
                };
              }
              default -> throw unexpected(value, "text or bytes");
            });
  }

  static <T> Step<T> skip(Schema schema) {
    return switch (schema.getType()) {
      case NULL, UNION -> optional(schema, Step::skip);
      case RECORD -> record(schema, field -> skip(field.schema()));
      case ARRAY -> array(schema, Step::skip);
      case MAP -> {
        Step<T> value = skip(schema.getValueType());
        yield repeated(
            (in, target) -> {
              in.skip(in.readLong());
              value.read(in, target);
            });
      }
      case INT, LONG, ENUM -> (in, target) -> in.readLong();
      case STRING, BYTES -> (in, target) -> in.skip(in.readLong());
      case BOOLEAN -> (in, target) -> in.skip(1);
      case FLOAT -> (in, target) -> in.skip(Float.BYTES);
      case DOUBLE -> (in, target) -> in.skip(Double.BYTES);
      case FIXED -> (in, target) -> in.skip(schema.getFixedSize());
    };
  }

  static IllegalArgumentException unexpected(Schema found, String wanted) {
    return new IllegalArgumentException(
        "its schema has " + found.getType().getName() + " in place of " + wanted);
  }

  /** A branch that cannot hold the value does no harm until a record takes it. */
  private static <T> Step<T> branch(Schema schema, Function<Schema, Step<T>> value) {
    try {
      return optional(schema, value);
    } catch (IllegalArgumentException | AvroRuntimeException unfit) {
      return (in, target) -> {
        throw new IOException(unfit.getMessage(), unfit);
      };
    }
  }

  static <T> Step<T> repeated(Step<T> item) {
    return (in, target) -> {
      for (long count = in.readItemCount(); count > 0; count = in.readItemCount()) {
        for (long i = 0; i < count; i++) {
          item.read(in, target);
        }
      }
    };
  }

  /** A named type can hold itself, or stand for a great many values in a few lines. */
  private static int countValues(Schema schema, int depth) {
    List<Schema> children =
        switch (schema.getType()) {
          case RECORD -> schema.getFields().stream().map(Schema.Field::schema).toList();
          case UNION -> schema.getTypes();
          case ARRAY -> List.of(schema.getElementType());
          case MAP -> List.of(schema.getValueType());
          default -> List.of();
        };
    int count = 1;
    for (Schema child : children) {
      if (depth >= MAX_DEPTH || count > MAX_VALUES) {
        throw new OverLimitException("its schema", "32 levels and 10,000 types");
      }
      count += countValues(child, depth + 1);
    }
    return count;
  }
}
