package dev.bergwatch.model.value;

import dev.bergwatch.model.event.EventJson;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.VariantObject;
import org.apache.iceberg.variants.VariantPrimitive;

/** A variant's bound, which holds one bound for each JSON path, as a JSON object of texts. */
final class VariantText {
  private VariantText() {}

  static boolean write(byte[] data, int offset, int length, TextBuffer out) {
    ByteBuffer bytes = ByteBuffer.wrap(Arrays.copyOfRange(data, offset, offset + length));
    Map<String, String> bounds = new LinkedHashMap<>();
    try {
      VariantObject paths = Variant.from(bytes.order(ByteOrder.LITTLE_ENDIAN)).value().asObject();
      for (String path : paths.fieldNames()) {
        bounds.put(path, text(paths.get(path).asPrimitive()));
      }
    } catch (RuntimeException notAVariantBound) {
      return false;
    }
    out.append(EventJson.bytes(bounds));
    return true;
  }

  private static String text(VariantPrimitive<?> bound) {
    Object value = bound.get();
    Type type =
        switch (bound.type()) {
          case DATE -> Types.DateType.get();
          case TIME -> Types.TimeType.get();
          case TIMESTAMPTZ -> Types.TimestampType.withZone();
          case TIMESTAMPNTZ -> Types.TimestampType.withoutZone();
          case TIMESTAMPTZ_NANOS -> Types.TimestampNanoType.withZone();
          case TIMESTAMPNTZ_NANOS -> Types.TimestampNanoType.withoutZone();
          case BINARY -> Types.BinaryType.get();
          default -> null;
        };
    if (type != null) {
      return ValueText.of(type).text(value);
    }
    return value instanceof BigDecimal decimal ? decimal.toPlainString() : String.valueOf(value);
  }
}
