package dev.bergwatch.model.value;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.model.policy.Glob;
import dev.bergwatch.model.policy.Masking;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;

class ColumnsTest {
  private static final Type TEXT = Types.StringType.get();
  private static final Schema FIRST =
      new Schema(
          optional(1, "amount", Types.IntegerType.get()),
          optional(2, "ssn", TEXT),
          optional(3, "old", Types.DateType.get()),
          optional(4, "address", Types.StructType.of(optional(5, "zip", TEXT))));
  private static final Schema SECOND =
      new Schema(
          optional(1, "total", Types.LongType.get()),
          optional(2, "number", TEXT),
          FIRST.findField(4));
  private static final TableMetadata VERSION =
      TableMetadata.newTableMetadata(FIRST, PartitionSpec.unpartitioned(), "/t", Map.of())
          .updateSchema(SECOND);

  @Test
  void anIdIsNamedByTheCurrentSchemaThenByOlderOnes() {
    Columns columns = Columns.of(VERSION, Masking.DEFAULT).writtenWith(FIRST);

    assertThat(
            Stream.of(1, 3, 5, 99, MetadataColumns.DELETE_FILE_POS.fieldId()).map(columns::column))
        .extracting(Columns.Column::name, Columns.Column::typeName)
        .containsExactly(
            tuple("total", "long"),
            tuple("old", "date"),
            tuple("address.zip", "string"),
            tuple(null, null),
            tuple("pos", "long"));
  }

  @Test
  void theManifestsOwnSchemaWinsOverATypeThatItsValuesDoNotFit() {
    Columns columns =
        Columns.of(VERSION, Masking.DEFAULT).writtenWith(new Schema(optional(1, "code", TEXT)));

    assertThat(columns.column(1)).isEqualTo(new Columns.Column(1, "code", TEXT, false));
  }

  @Test
  void aColumnStaysHiddenWhenRenamedNestedOrUnknown() {
    List<Glob> hidden = List.of(new Glob("ssn"), new Glob("address"));
    Columns columns = Columns.of(VERSION, new Masking(true, List.of(), null, hidden, false, false));

    assertThat(Stream.of(1, 2, 3, 5, 99).filter(id -> columns.column(id).hidden()))
        .containsExactly(2, 5, 99);
  }
}
