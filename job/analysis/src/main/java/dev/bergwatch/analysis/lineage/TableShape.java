package dev.bergwatch.analysis.lineage;

import dev.bergwatch.connectors.state.StateCodec;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.model.event.EventData;
import dev.bergwatch.model.event.PropertyChange;
import dev.bergwatch.model.event.SchemaChange;
import dev.bergwatch.model.event.TableBaseline;
import dev.bergwatch.model.event.TableChange;
import java.util.Locale;
import java.util.Objects;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/**
 * All that lineage remembers of a table: what every event about it must repeat.
 *
 * @param schema the current one, in Iceberg's JSON form
 */
public record TableShape(String location, String schema, String fileFormat) {
  public static final StateCodec<TableShape> CODEC =
      StateCodec.of("lineage state", TableShape::write, TableShape::read)
          .withPackedFormat(TableShape::write, TableShape::read);

  static TableShape of(TableBaseline baseline) {
    return new TableShape(
        baseline.location(),
        baseline.schema().toString(),
        format(baseline.properties().get(TableProperties.DEFAULT_FILE_FORMAT)));
  }

  TableShape after(EventData change) {
    if (change instanceof SchemaChange altered) {
      return new TableShape(location, altered.schema().toString(), fileFormat);
    }
    if (change instanceof TableChange moved && moved.field().equals("location")) {
      return new TableShape(moved.after().asText(), schema, fileFormat);
    }
    if (change instanceof PropertyChange property
        && property.key().equals(TableProperties.DEFAULT_FILE_FORMAT)) {
      return new TableShape(location, schema, format(property.after()));
    }
    return this;
  }

  private void write(StateWriter out) {
    out.text(location).schema(schema).text(fileFormat);
  }

  private static TableShape read(StateReader in) {
    return new TableShape(in.text(), in.schema(), in.text());
  }

  private static String format(@Nullable String property) {
    return Objects.requireNonNullElse(property, TableProperties.DEFAULT_FILE_FORMAT_DEFAULT)
        .toLowerCase(Locale.ROOT);
  }
}
