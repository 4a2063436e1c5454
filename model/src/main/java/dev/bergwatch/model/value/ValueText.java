package dev.bergwatch.model.value;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.UUIDUtil;
import org.jspecify.annotations.Nullable;

/** Turns the values of one column or partition field into the text that events carry. Immutable. */
public final class ValueText {
  private static final byte[] UTC = TextBuffer.utf8("+00:00");
  private static final int UUID_BYTES = 16;
  private static final int UUID_CHARACTERS = 36;

  private enum Form {
    BOOLEAN,
    INTEGER,
    FLOAT,
    DOUBLE,
    DECIMAL,
    YEAR,
    MONTH,
    DATE,
    HOUR,
    TIME,
    TIMESTAMP,
    TIMESTAMPTZ,
    STRING,
    UUID,
    BINARY,
    POINT,
    VARIANT,
    UNKNOWN
  }

  private final Form form;

  /** Of a decimal or a timestamp: the digits after the point. */
  private final int scale;

  private ValueText(Form form, int scale) {
    this.form = form;
    this.scale = scale;
  }

  /** For a column. Nothing decodes under a null type, which stands for one that is not known. */
  public static ValueText of(@Nullable Type type) {
    if (type instanceof Types.DecimalType decimal) {
      return new ValueText(Form.DECIMAL, decimal.scale());
    } else if (type instanceof Types.TimestampType micros) {
      return timestamps(micros.shouldAdjustToUTC(), TimeText.MICROS);
    } else if (type instanceof Types.TimestampNanoType nanos) {
      return timestamps(nanos.shouldAdjustToUTC(), TimeText.NANOS);
    }
    Form form =
        switch (type == null ? Type.TypeID.UNKNOWN : type.typeId()) {
          case BOOLEAN -> Form.BOOLEAN;
          case INTEGER, LONG -> Form.INTEGER;
          case FLOAT -> Form.FLOAT;
          case DOUBLE -> Form.DOUBLE;
          case DATE -> Form.DATE;
          case TIME -> Form.TIME;
          case STRING -> Form.STRING;
          case UUID -> Form.UUID;
          case FIXED, BINARY -> Form.BINARY;
          case GEOMETRY, GEOGRAPHY -> Form.POINT;
          case VARIANT -> Form.VARIANT;
          default -> Form.UNKNOWN;
        };
    return new ValueText(form, 0);
  }

  /** For a partition field, given its source column's type if that is known. */
  public static ValueText of(Transform<?, ?> transform, @Nullable Type source) {
    return switch (family(transform)) {
      case "identity", "truncate", "void" -> of(source);
      case "bucket" -> new ValueText(Form.INTEGER, 0);
      case "year" -> new ValueText(Form.YEAR, 0);
      case "month" -> new ValueText(Form.MONTH, 0);
      case "day" -> new ValueText(Form.DATE, 0);
      case "hour" -> new ValueText(Form.HOUR, 0);
      default -> of(null);
    };
  }

  /** False if no value can be decoded, because the type or the transform is not known. */
  public boolean known() {
    return form != Form.UNKNOWN;
  }

  /** The text of a bound, or null if it cannot be decoded. The buffer's position is not moved. */
  public @Nullable String bound(ByteBuffer encoded) {
    byte[] data = ByteBuffers.toByteArray(encoded);
    TextBuffer out = new TextBuffer();
    return write(data, 0, data.length, out) ? out.toString() : null;
  }

  /**
   * The text of a value as Iceberg's Java API holds it, such as an Integer for a date. One that
   * does not fit the type reads as hex if it is bytes, and as it prints otherwise.
   */
  public String text(Object value) {
    ByteBuffer encoded = encode(value);
    String text = bound(encoded);
    if (text != null) {
      return text;
    }
    return value instanceof ByteBuffer || value instanceof byte[] ? hex(encoded) : value.toString();
  }

  /** What stands in for a bound that cannot be decoded. */
  public static String hex(ByteBuffer encoded) {
    return HexFormat.of().formatHex(ByteBuffers.toByteArray(encoded));
  }

  /**
   * Appends a value in Iceberg's single-value encoding as a JSON string.
   *
   * @return false, with nothing appended, if it cannot be decoded
   */
  public boolean writeJson(byte[] data, int offset, int length, TextBuffer out) {
    int start = out.append('"').length();
    if (!write(data, offset, length, out)) {
      out.truncate(start - 1);
      return false;
    }
    if (form == Form.STRING || form == Form.VARIANT) {
      out.escapeSince(start);
    }
    out.append('"');
    return true;
  }

  private boolean write(byte[] data, int offset, int length, TextBuffer out) {
    return switch (form) {
      case BOOLEAN -> writeBoolean(data, offset, length, out);
      case DECIMAL -> NumberText.decimal(data, offset, length, scale, out);
      case STRING -> writeString(data, offset, length, out);
      case UUID -> writeUuid(data, offset, length, out);
      case POINT -> NumberText.point(data, offset, length, out);
      case VARIANT -> VariantText.write(data, offset, length, out);
      case BINARY -> {
        out.hex(data, offset, length);
        yield true;
      }
      case UNKNOWN -> false;
      default ->
          NumberText.isWord(length)
              && writeWord(NumberText.word(data, offset, length), length, out);
    };
  }

  private boolean writeWord(long value, int length, TextBuffer out) {
    switch (form) {
      case INTEGER -> out.number(value);
      case FLOAT, DOUBLE -> NumberText.floating(value, length, form == Form.DOUBLE, out);
      case TIME -> {
        return length == Long.BYTES && TimeText.time(value, out);
      }
      case TIMESTAMP, TIMESTAMPTZ -> {
        if (length == Integer.BYTES) {
          // Written while the column was a date.
          TimeText.midnight(value, out);
        } else {
          TimeText.timestamp(value, scale, out);
        }
        if (form == Form.TIMESTAMPTZ) {
          out.append(UTC);
        }
      }
      default -> {
        return value == (int) value && writePeriod(value, out);
      }
    }
    return true;
  }

  private boolean writePeriod(long count, TextBuffer out) {
    switch (form) {
      case YEAR -> TimeText.year(count, out);
      case MONTH -> TimeText.month(count, out);
      case HOUR -> TimeText.hour(count, out);
      default -> TimeText.date(count, out);
    }
    return true;
  }

  private static boolean writeBoolean(byte[] data, int offset, int length, TextBuffer out) {
    if (length == 1) {
      out.append(data[offset] == 0 ? "false" : "true");
    }
    return length == 1;
  }

  /** Some writers cut a bound in the middle of a character. */
  private static boolean writeString(byte[] data, int offset, int length, TextBuffer out) {
    int signs = 0;
    for (int i = offset; i < offset + length; i++) {
      signs |= data[i];
    }
    if (signs < 0) {
      try {
        StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(data, offset, length));
      } catch (CharacterCodingException e) {
        return false;
      }
    }
    out.append(data, offset, length);
    return true;
  }

  private static boolean writeUuid(byte[] data, int offset, int length, TextBuffer out) {
    if (length == UUID_BYTES) {
      out.append(UUIDUtil.convert(data, offset).toString());
      return true;
    }
    // Avro's own uuid type is a string.
    String text = new String(data, offset, length, StandardCharsets.ISO_8859_1);
    boolean spelledOut = length == UUID_CHARACTERS && text.matches("[-0-9a-fA-F]+");
    if (spelledOut) {
      out.append(text.toLowerCase(Locale.ROOT));
    }
    return spelledOut;
  }

  private static ValueText timestamps(boolean zoned, int precision) {
    return new ValueText(zoned ? Form.TIMESTAMPTZ : Form.TIMESTAMP, precision);
  }

  /** Iceberg's transform classes are not public; their names are the spec's. */
  private static String family(Transform<?, ?> transform) {
    String name = transform.toString();
    int parameter = name.indexOf('[');
    return parameter < 0 ? name : name.substring(0, parameter);
  }

  private static ByteBuffer encode(Object value) {
    if (value instanceof ByteBuffer buffer) {
      return buffer;
    } else if (value instanceof byte[] bytes) {
      return ByteBuffer.wrap(bytes);
    } else if (value instanceof BigDecimal decimal) {
      return ByteBuffer.wrap(decimal.unscaledValue().toByteArray());
    } else if (value instanceof Boolean) {
      return Conversions.toByteBuffer(Types.BooleanType.get(), value);
    } else if (value instanceof Integer) {
      return Conversions.toByteBuffer(Types.IntegerType.get(), value);
    } else if (value instanceof Long) {
      return Conversions.toByteBuffer(Types.LongType.get(), value);
    } else if (value instanceof Float) {
      return Conversions.toByteBuffer(Types.FloatType.get(), value);
    } else if (value instanceof Double) {
      return Conversions.toByteBuffer(Types.DoubleType.get(), value);
    }
    return ByteBuffer.wrap(TextBuffer.utf8(value.toString()));
  }
}
