package dev.bergwatch.model.digest;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;
import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.model.event.FieldChange;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SchemaDiffTest {
  private static final Type INT = Types.IntegerType.get();
  private static final Type LONG = Types.LongType.get();
  private static final NestedField A = optional(1, "a", INT);
  private static final NestedField B = optional(2, "b", INT);
  private static final NestedField C = optional(3, "c", INT);

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      int           | long           | false
      float         | double         | false
      decimal(9, 2) | decimal(18, 2) | false
      decimal(9, 2) | decimal(18, 3) | true
      decimal(9, 2) | decimal(8, 2)  | true
      long          | int            | true
      int           | double         | true
      date          | timestamp      | false
      date          | timestamp_ns   | false
      date          | timestamptz    | true
      date          | timestamptz_ns | true
      timestamp     | timestamp_ns   | true
      unknown       | string         | false
      string        | unknown        | true
      timestamp     | timestamptz    | true
      """)
  void onlyWideningKeepsReadersWorking(String from, String to, boolean breaking) {
    Schema before = new Schema(optional(1, "a", Types.fromTypeName(from)));
    Schema after = new Schema(optional(1, "a", Types.fromTypeName(to)));
    assertThat(SchemaDiff.byId(before, after))
        .containsExactly(new FieldChange(FieldChange.Kind.RETYPED, 1, "a", from, to, breaking));
  }

  @Test
  void anAddedFieldBreaksOnlyWhenRequired() {
    assertThat(diff(new Schema(A), new Schema(A, B, required(3, "c", INT))))
        .containsExactly("ADDED 2 b null>int", "ADDED 3 c null>int breaking");
  }

  @Test
  void anAddedRequiredFieldBreaksNothingIfItHasBothDefaults() {
    NestedField.Builder field =
        NestedField.required("b").withId(2).ofType(INT).withInitialDefault(Literal.of(0));
    assertThat(diff(new Schema(A), new Schema(A, field.build())))
        .containsExactly("ADDED 2 b null>int breaking");
    assertThat(diff(new Schema(A), new Schema(A, field.withWriteDefault(Literal.of(0)).build())))
        .containsExactly("ADDED 2 b null>int");
  }

  @Test
  void aNameThatReturnsWithANewIdIsADropAndAnAdd() {
    assertThat(diff(new Schema(A), new Schema(optional(2, "a", INT))))
        .containsExactly("DROPPED 1 a int>null breaking", "ADDED 2 a null>int");
  }

  @Test
  void oneFieldCanChangeInSeveralWays() {
    Schema changed = new Schema(List.of(required(1, "z", LONG, "note")), Set.of(1));
    assertThat(diff(new Schema(A), changed))
        .containsExactly(
            "RENAMED 1 z a>z breaking",
            "RETYPED 1 z int>long",
            "MADE_REQUIRED 1 z optional>required breaking",
            "DOC_CHANGED 1 z null>note",
            "IDENTIFIER_CHANGED 1 z false>true");
    assertThat(diff(changed, new Schema(optional(1, "z", LONG, "note"))))
        .containsExactly(
            "MADE_OPTIONAL 1 z required>optional", "IDENTIFIER_CHANGED 1 z true>false");
  }

  @Test
  void childrenOfAddedDroppedAndRenamedFieldsAreNotListed() {
    Schema flat = new Schema(A);
    Schema nested = new Schema(A, optional(9, "s", Types.StructType.of(B, C)));
    assertThat(diff(flat, nested)).containsExactly("ADDED 9 s null>struct");
    assertThat(diff(nested, flat)).containsExactly("DROPPED 9 s struct>null breaking");
    assertThat(diff(nested, new Schema(A, optional(9, "t", Types.StructType.of(B, C)))))
        .containsExactly("RENAMED 9 t s>t breaking");
  }

  @Test
  void looksThroughListsAndMaps() {
    Function<Type, Schema> around =
        struct ->
            new Schema(
                optional(
                    9,
                    "m",
                    Types.MapType.ofOptional(8, 7, INT, Types.ListType.ofOptional(6, struct))));
    assertThat(
            diff(
                around.apply(Types.StructType.of(A)),
                around.apply(Types.StructType.of(optional(1, "a", LONG), B))))
        .containsExactly(
            "RETYPED 1 m.value.element.a int>long", "ADDED 2 m.value.element.b null>int");
  }

  @Test
  void oneMoveIsOneChangeAndShiftedNeighboursAreNone() {
    assertThat(diff(new Schema(A, B, C), new Schema(C, A, B))).containsExactly("REORDERED 3 c 2>0");
    assertThat(diff(new Schema(A, B, C), new Schema(B, C, A))).containsExactly("REORDERED 1 a 0>2");
    assertThat(diff(new Schema(B, C), new Schema(A, B, C))).containsExactly("ADDED 1 a null>int");
  }

  @Test
  void reportsDefaultsButNotTheirPromotion() {
    assertThat(diff(withDefault(INT, Literal.of(1)), withDefault(INT, Literal.of(2))))
        .containsExactly("DEFAULT_CHANGED 1 a 1>2");
    assertThat(diff(withDefault(INT, Literal.of(1)), withDefault(LONG, Literal.of(1L))))
        .containsExactly("RETYPED 1 a int>long");
  }

  @Test
  void twoTablesAreComparedByName() {
    Schema rebuilt = new Schema(optional(5, "a", LONG), optional(1, "c", INT));
    assertThat(lines(SchemaDiff.byName(new Schema(A, B, C), rebuilt)))
        .containsExactly("DROPPED 2 b int>null breaking", "RETYPED 5 a int>long");
  }

  private static Schema withDefault(Type type, Literal<?> value) {
    return new Schema(optional("a").withId(1).ofType(type).withWriteDefault(value).build());
  }

  private static List<String> diff(Schema before, Schema after) {
    return lines(SchemaDiff.byId(before, after));
  }

  private static List<String> lines(List<FieldChange> changes) {
    return changes.stream()
        .map(
            c ->
                "%s %d %s %s>%s%s"
                    .formatted(
                        c.change(),
                        c.fieldId(),
                        c.path(),
                        c.before(),
                        c.after(),
                        c.breaking() ? " breaking" : ""))
        .toList();
  }
}
