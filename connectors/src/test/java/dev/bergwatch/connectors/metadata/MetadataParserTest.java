package dev.bergwatch.connectors.metadata;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.model.digest.Definition;
import dev.bergwatch.model.digest.DefinitionDiff;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.digest.Snapshots;
import dev.bergwatch.model.digest.VersionRef;
import dev.bergwatch.model.event.EventJson;
import dev.bergwatch.model.event.FieldChange;
import dev.bergwatch.model.event.SchemaChange;
import dev.bergwatch.model.policy.Masking;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An edit is a list of {@code pointer=json}, or of a bare pointer for a field that is left out. */
class MetadataParserTest {
  private static final String FILE = "s3://lake/t/metadata/v3.metadata.json";
  private static final String SOUND =
      """
      {"format-version": 2, "table-uuid": "u", "location": "s3://lake/t", "last-updated-ms": 200000,
       "last-sequence-number": 2, "last-column-id": 5, "last-partition-id": 1000,
       "current-schema-id": 0, "schemas": [{"type": "struct", "schema-id": 0,
         "identifier-field-ids": [1], "fields": [
           {"id": 1, "name": "id", "required": true, "type": "long"},
           {"id": 2, "name": "tag", "required": false, "type": "string"},
           {"id": 3, "name": "rank", "required": false, "type": "int"},
           {"id": 4, "name": "list", "required": false, "type":
             {"type": "list", "element-id": 5, "element": "int", "element-required": false}}]}],
       "default-spec-id": 0, "partition-specs": [{"spec-id": 0, "fields": [
         {"name": "part", "transform": "bucket[4]", "source-id": 2, "field-id": 1000}]}],
       "default-sort-order-id": 1, "sort-orders": [{"order-id": 1, "fields": [
         {"transform": "identity", "source-id": 3, "direction": "desc", "null-order": "nulls-last"}]}],
       "properties": {"n": "7"}, "current-snapshot-id": 22,
       "refs": {"main": {"snapshot-id": 22, "type": "branch"},
                "summary": {"snapshot-id": 11, "type": "tag"}},
       "snapshots": [
         {"snapshot-id": 11, "sequence-number": 1, "timestamp-ms": 100000, "manifest-list": "a",
          "summary": {"operation": "append", "added-records": "7"}},
         {"snapshot-id": 22, "parent-snapshot-id": 11, "sequence-number": 2, "timestamp-ms": 200000,
          "manifest-list": "b", "summary": {"operation": "append"}}],
       "snapshot-log": [{"snapshot-id": 11, "timestamp-ms": 100000},
                        {"snapshot-id": 22, "timestamp-ms": 200000}],
       "metadata-log": [{"metadata-file": "v2.metadata.json", "timestamp-ms": 100000}],
       "statistics": [{"snapshot-id": 22, "statistics-path": "s", "file-size-in-bytes": 9,
                       "file-footer-size-in-bytes": 1, "blob-metadata": []}]}
      """;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/format-version=\"2\"",
        "/location",
        "/last-updated-ms",
        "/last-updated-ms=2.0e5",
        "/last-sequence-number",
        "/last-sequence-number=0",
        "/last-column-id",
        "/last-partition-id",
        "/current-schema-id",
        "/current-schema-id=-1",
        "/schemas/0/type",
        "/schemas/0/fields/1/required",
        "/schemas/0/fields/1/initial-default=null",
        "/schemas/0/fields/3/write-default=[1]",
        "/schemas/0/fields/3/type/element-required",
        "/schemas/1={\"schema-id\":1,\"fields\":[{\"id\":9,\"name\":\"x\",\"type\":\"varchar\"}]}",
        "/default-spec-id",
        "/default-spec-id=7",
        "/partition-specs/0/spec-id",
        "/partition-specs/0/fields/0/field-id=null",
        "/partition-specs/0/fields/0/source-id; /partition-specs/0/fields/0/source-ids=[\"2\"]",
        "/partition-specs=[]; /partition-spec=[{\"name\":\"part\",\"transform\":\"bucket[4]\",\"source-id\":2}]",
        "/sort-orders/0/fields/0/null-order",
        "/sort-orders/0/fields/0/null-order=\"NULLS_LAST\"",
        "/sort-orders/0/fields/0/direction=\"descending\"",
        "/sort-orders/0/fields/0/transform",
        "/sort-orders/1={\"order-id\":2,\"fields\":[]}",
        "/properties/n=7; /properties/gone=null",
        "/current-snapshot-id",
        "/current-snapshot-id=-1",
        "/current-snapshot-id=11",
        "/current-snapshot-id=\"22\"",
        "/refs/main/snapshot-id=-1",
        "/refs/main/snapshot-id=11",
        "/refs/main/type",
        "/refs/main/max-ref-age-ms=0; /refs/main/min-snapshots-to-keep=-1",
        "/refs/summary/min-snapshots-to-keep=1",
        "/refs/expired={\"snapshot-id\":5,\"type\":\"tag\"}",
        "/snapshots/0/parent-snapshot-id=null",
        "/snapshots/0/timestamp-ms",
        "/snapshots/1/timestamp-ms; /snapshot-log",
        "/snapshots/0/summary/added-records=7",
        "/snapshots/1/first-row-id=0",
        "/snapshot-log/0/timestamp-ms=900000",
        "/snapshot-log/0/snapshot-id",
        "/metadata-log/0/timestamp-ms",
        "/statistics/0/blob-metadata; /statistics/0/file-footer-size-in-bytes",
        "/partition-statistics={}",
        "/encryption-keys=[{\"key-id\":\"k\"}]"
      })
  void anotherSpellingOfTheSameTableGivesTheSameFacts(String edit) {
    TableMetadata expected = TableMetadataParser.fromJson(FILE, edited(""));
    assertThat(List.of(parse(edit), served(edit).tableMetadata()))
        .allSatisfy(
            actual -> {
              assertThat(digest(actual)).usingRecursiveComparison().isEqualTo(digest(expected));
              assertThat(described(actual)).isEqualTo(described(expected));
              assertThat(actual.lastUpdatedMillis()).isEqualTo(200_000);
              assertThat(actual.metadataFileLocation()).isEqualTo(FILE);
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /schemas/0/fields/2                 | DROPPED
          /schemas/0/fields/1                 | DROPPED
          /schemas/0/fields/0                 | DROPPED
          /schemas/0/fields/2/name="part"     | RENAMED
          /schemas/0/fields/0/required=false  | MADE_OPTIONAL
          """)
  void aSchemaChangeThatBreaksARuleForWritersIsThatChangeAndNoOther(
      String edit, FieldChange.Kind kind) {
    assertThatThrownBy(() -> TableMetadataParser.fromJson(edited(edit)))
        .isInstanceOf(RuntimeException.class);
    Definition before = digest(parse("")).definition();
    for (TableMetadata changed : List.of(parse(edit), served(edit).tableMetadata())) {
      Definition after = digest(changed).definition();
      assertThat(after.specJson()).isEqualTo(before.specJson());
      assertThat(after.sortOrderJson()).isEqualTo(before.sortOrderJson());
      assertThat(EventJson.tree(after.schemaJson())).isEqualTo(edited(edit).at("/schemas/0"));
      assertThat(DefinitionDiff.between(before, after, ""))
          .singleElement()
          .satisfies(
              change -> {
                SchemaChange schema = (SchemaChange) change.data();
                assertThat(schema.changes()).extracting(FieldChange::change).containsExactly(kind);
              });
    }
  }

  @Test
  void aSortOrderKeepsTheIdZero() {
    String edit = "/default-sort-order-id=0; /sort-orders/0/order-id=0";
    assertThat(EventJson.tree(digest(parse(edit)).definition().sortOrderJson()))
        .isEqualTo(edited(edit).at("/sort-orders/0"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "/sort-orders",
        "/sort-orders=[]",
        "/default-sort-order-id",
        "/default-sort-order-id=0"
      })
  void aTableThatNamesNoOrderIsUnsorted(String edit) {
    assertThat(parse(edit).sortOrder().isUnsorted()).isTrue();
  }

  @ParameterizedTest
  @ValueSource(strings = {"-1", "0", "null", "\"\""})
  void aMainThatPointsAtNothingIsAnEmptyTable(String none) {
    TableMetadata empty =
        parse("/snapshots=[]; /current-snapshot-id=%s; /refs/main/snapshot-id=%<s".formatted(none));
    assertThat(empty.currentSnapshot()).isNull();
    assertThat(empty.refs()).isEmpty();
  }

  @Test
  void whatIsAbsentIsNotMadeUp() {
    assertThat(parse("/table-uuid").uuid()).isNull();
    assertThat(parse("/snapshots/1/manifest-list").currentSnapshot().manifestListLocation())
        .isEmpty();
    assertThat(parse("/format-version=1").currentSnapshot().sequenceNumber()).isZero();
    assertThat(parse("/format-version=3").formatVersion()).isEqualTo(3);
  }

  @Test
  void theSingleSchemaOfFormat1ServesInAnyFormat() {
    ObjectNode root = edited("/current-schema-id");
    root.set("schema", root.remove("schemas").get(0));
    assertThat(MetadataParser.parse(FILE, root).schema().sameSchema(parse("").schema())).isTrue();
  }

  @Test
  void anUnsignedIdIsTheLongThatManifestsHold() {
    assertThat(
            parse("/snapshots/0/snapshot-id=18446744073709551614").snapshots().get(0).snapshotId())
        .isEqualTo(-2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '\'',
      textBlock =
          """
          double        | 1                           | 1.0
          long          | "12"                        | 12
          boolean       | "true"                      | true
          decimal(9, 2) | 1.5                         | "1.50"
          date          | 1                           | "1970-01-02"
          timestamp     | "2026-01-01 10:00:00"       | "2026-01-01T10:00:00"
          timestamptz   | "2026-01-01T10:00:00+02:00" | "2026-01-01T08:00:00+00:00"
          """)
  void aDefaultKeepsItsValue(String type, String written, String expected) {
    TableMetadata metadata =
        parse(
            "/schemas/0/fields/2/type=\"%s\"; /schemas/0/fields/2/initial-default=%s"
                .formatted(type, written));
    assertThat(
            EventJson.tree(digest(metadata).definition().schemaJson())
                .at("/fields/2/initial-default"))
        .isEqualTo(EventJson.tree(expected));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /current-snapshot-id=11; /snapshot-log                | name different snapshots
          /snapshots/1                                          | not among its snapshots
          /current-snapshot-id=1e19; /refs                      | not a whole number
          /snapshots/0/snapshot-id=22                           | two different entries have snapshot-id 22
          /current-schema-id=7; /schemas/1={"schema-id":1}      | names none of its 2 schemas
          /default-spec-id=7; /partition-specs/1={"spec-id":1}  | names none of its 2 partition specs
          /schemas/0/fields/1/type="varchar"                    | varchar
          """)
  void whatIsAmbiguousIsRefused(String edit, String reason) {
    assertThatThrownBy(() -> parse(edit)).hasMessageContaining(reason);
  }

  @Test
  void aRepairedResponseKeepsItsSettingsAndCredentials() {
    LoadTableResponse response = served("/sort-orders");
    assertThat(response.config()).isEqualTo(Map.of("s3.region", "eu"));
    assertThat(response.credentials())
        .singleElement()
        .satisfies(vended -> assertThat(vended.config()).isEqualTo(Map.of("key", "k")));
  }

  private static TableMetadata parse(String edit) {
    return MetadataParser.parse(FILE, edited(edit));
  }

  private static LoadTableResponse served(String edit) {
    ObjectNode metadata = edited(edit);
    ObjectNode response = metadata.objectNode().put("metadata-location", FILE);
    response.putObject("config").put("s3.region", "eu");
    response
        .putArray("storage-credentials")
        .addObject()
        .put("prefix", "s3")
        .putObject("config")
        .put("key", "k");
    return ServedTable.parse(response.set("metadata", metadata), metadata);
  }

  private static Digest digest(TableMetadata metadata) {
    return Digest.of(new VersionRef(FILE, 0), metadata, Masking.DEFAULT, "");
  }

  private static List<?> described(TableMetadata metadata) {
    return metadata.snapshots().stream()
        .map(each -> Snapshots.describe(each, List.of(), Masking.DEFAULT))
        .toList();
  }

  private static ObjectNode edited(String edits) {
    ObjectNode root = (ObjectNode) EventJson.tree(SOUND);
    for (String edit : edits.isEmpty() ? List.<String>of() : List.of(edits.split("; ", -1))) {
      String[] parts = edit.split("=", 2);
      JsonPointer pointer = JsonPointer.compile(parts[0]);
      JsonNode parent = root.at(pointer.head());
      if (parent instanceof ArrayNode list && parts.length == 1) {
        list.remove(pointer.last().getMatchingIndex());
      } else if (parent instanceof ArrayNode list) {
        list.insert(pointer.last().getMatchingIndex(), EventJson.tree(parts[1]));
      } else if (parts.length == 1) {
        ((ObjectNode) parent).remove(pointer.last().getMatchingProperty());
      } else {
        ((ObjectNode) parent).set(pointer.last().getMatchingProperty(), EventJson.tree(parts[1]));
      }
    }
    return root;
  }
}
