package dev.bergwatch.connectors.tail;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.connectors.testing.TestTable;
import dev.bergwatch.model.digest.Ancestry;
import dev.bergwatch.model.digest.Definition;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.digest.PropertyValue;
import dev.bergwatch.model.digest.RefState;
import dev.bergwatch.model.digest.VersionRef;
import dev.bergwatch.model.event.StatisticsChange;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CursorFormatTest {
  private static final TableName NAME = new TableName("lake", List.of("sales", "orders"));
  private static final String FOLDER = "s3://lake/sales/orders";
  private static final long[] ODD_IDS = {
    0, 1, Ancestry.NO_PARENT, Ancestry.UNSEEN_PARENT, -3, Long.MIN_VALUE, Long.MAX_VALUE
  };

  @ParameterizedTest
  @ValueSource(longs = {1, 2, 3})
  void bothFormatsGiveTheSameCursor(long seed) throws IOException {
    Random random = new Random(seed);
    for (int round = 0; round < 500; round++) {
      Cursor cursor = tangled(random);

      assertThat(
              StateReader.<Cursor>readPacked(
                  packed(cursor), "cursor", in -> CursorFormat.read(in, 2)))
          .isEqualTo(cursor);
      assertThat(
              StateReader.<Cursor>read(
                  firstFormat(cursor), "cursor", in -> CursorFormat.read(in, 1)))
          .isEqualTo(cursor);
    }
  }

  @Test
  void aSnapshotInALineCostsOnlyItsId() {
    assertThat(packed(line(200)).length - packed(line(100)).length).isLessThan(100 * 8 + 8);
  }

  private static Cursor line(int length) {
    Random random = new Random(1);
    long[] ids = random.longs(length + 1, 0, Long.MAX_VALUE).toArray();
    Ancestry snapshots =
        Ancestry.ofNodes(
            IntStream.range(0, length)
                .mapToObj(i -> new Ancestry.Node(ids[i + 1], ids[i], Ancestry.PUBLISHED)));
    return cursor(random, snapshots, List.of(ids[length]));
  }

  /** With forks, cycles, expired and unseen parents, and refs to snapshots that are not there. */
  private static Cursor tangled(Random random) {
    long[] ids = LongStream.generate(() -> anyId(random)).limit(1 + random.nextInt(30)).toArray();
    Ancestry snapshots =
        Ancestry.ofNodes(
            IntStream.range(1, ids.length)
                .mapToObj(
                    i -> {
                      long parent =
                          switch (random.nextInt(5)) {
                            case 0 -> anyId(random);
                            case 1 -> ids[random.nextInt(ids.length)];
                            default -> ids[i - 1];
                          };
                      return new Ancestry.Node(ids[i], parent, (byte) random.nextInt());
                    }));
    return cursor(
        random,
        snapshots,
        random.ints(random.nextInt(4), 0, ids.length).mapToObj(i -> ids[i]).toList());
  }

  private static long anyId(Random random) {
    return random.nextInt(5) == 0 ? ODD_IDS[random.nextInt(ODD_IDS.length)] : random.nextLong();
  }

  private static Cursor cursor(Random random, Ancestry snapshots, List<Long> heads) {
    UUID file = new UUID(random.nextLong(), random.nextLong());
    String uuid = random.nextInt(5) == 0 ? null : new UUID(random.nextLong(), 1).toString();
    Map<String, RefState> refs = new HashMap<>();
    for (long head : heads) {
      String list = "%s/metadata/snap-%d-1-%s.avro".formatted(FOLDER, head, file);
      refs.put("ref" + refs.size(), new RefState(head, random.nextBoolean(), list, "null/7/null"));
    }
    Digest digest =
        new Digest(
            new VersionRef(
                FOLDER + "/metadata/00007-" + file + ".metadata.json", random.nextLong()),
            uuid,
            new Definition(
                2,
                FOLDER,
                Map.of("owner", new PropertyValue("etl", random.nextBoolean())),
                SchemaParser.toJson(TestTable.SCHEMA),
                PartitionSpecParser.toJson(TestTable.BY_REGION),
                "{}"),
            refs,
            snapshots,
            heads.stream()
                .map(
                    id ->
                        new StatisticsChange.File(
                            StatisticsChange.Kind.TABLE, id.toString(), FOLDER, 9))
                .toList());
    return new Cursor(
        NAME.tableId(uuid, random.nextInt(2)),
        NAME,
        uuid,
        null,
        digest,
        heads,
        3,
        Cursor.InventoryDue.NO,
        null);
  }

  private static byte[] packed(Cursor cursor) {
    StateWriter out = StateWriter.packed();
    CursorFormat.write(out, cursor);
    return out.toBytes();
  }

  /** As release 0.1.0 wrote a cursor that is between two versions. */
  private static byte[] firstFormat(Cursor cursor) {
    StateWriter out = new StateWriter();
    Digest digest = cursor.digest();
    Definition definition = digest.definition();
    CursorFormat.writeName(out.text(cursor.tableId()), cursor.name());
    DigestFormat.writeVersion(
        out.optionalText(cursor.uuid()).flag(false).flag(true), digest.version());
    return out.optionalText(digest.uuid())
        .number(definition.formatVersion())
        .text(definition.location())
        .map(definition.properties(), (to, value) -> to.text(value.text()).flag(value.masked()))
        .text(definition.schemaJson())
        .text(definition.specJson())
        .text(definition.sortOrderJson())
        .map(
            digest.refs(),
            (to, ref) ->
                to.bits(ref.snapshotId())
                    .flag(ref.branch())
                    .optionalText(ref.manifestList())
                    .text(ref.retention()))
        .list(
            digest.snapshots().nodes().toList(),
            (to, node) -> to.bits(node.id()).bits(node.parent()).number(node.marks()))
        .list(
            digest.statistics(),
            (to, file) ->
                to.constant(file.kind())
                    .text(file.snapshotId())
                    .text(file.path())
                    .number(file.sizeBytes()))
        .list(cursor.recent(), StateWriter::bits)
        .number(cursor.epoch())
        .constant(cursor.inventory())
        .flag(false)
        .toBytes();
  }
}
