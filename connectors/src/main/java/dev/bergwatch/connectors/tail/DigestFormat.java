package dev.bergwatch.connectors.tail;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.model.digest.Ancestry;
import dev.bergwatch.model.digest.Definition;
import dev.bergwatch.model.digest.Digest;
import dev.bergwatch.model.digest.PropertyValue;
import dev.bergwatch.model.digest.RefState;
import dev.bergwatch.model.digest.VersionRef;
import dev.bergwatch.model.event.StatisticsChange;
import java.util.List;

/** A digest as stored inside a cursor; see {@link CursorFormat}. */
final class DigestFormat {
  private DigestFormat() {}

  /** The order lets a packed value hold the table's UUID and its head's id once. */
  static void write(StateWriter out, Digest digest) {
    writeVersion(out.optionalText(digest.uuid()), digest.version());
    Definition definition = digest.definition();
    out.number(definition.formatVersion())
        .text(definition.location())
        .map(definition.properties(), (to, value) -> to.text(value.text()).flag(value.masked()))
        .schema(definition.schemaJson())
        .text(definition.specJson())
        .text(definition.sortOrderJson());
    long lastId = lastId(AncestryFormat.write(out, digest.snapshots()));
    out.map(
            digest.refs(),
            (to, ref) ->
                to.optional(ref.snapshotId() == lastId ? null : ref.snapshotId(), StateWriter::bits)
                    .flag(ref.branch())
                    .optionalText(ref.manifestList())
                    .text(ref.retention()))
        .list(
            digest.statistics(),
            (to, file) ->
                to.constant(file.kind())
                    .text(file.snapshotId())
                    .text(file.path())
                    .number(file.sizeBytes()));
  }

  static Digest read(StateReader in, int format) {
    if (format == 1) {
      return readFirstFormat(in);
    }
    String uuid = in.optionalText();
    VersionRef version = readVersion(in);
    Definition definition = readDefinition(in);
    List<Ancestry.Node> nodes = AncestryFormat.read(in);
    return new Digest(
        version,
        uuid,
        definition,
        in.map(from -> readRef(from, from.flag() ? from.bits() : lastId(nodes))),
        Ancestry.ofNodes(nodes.stream()),
        in.list(DigestFormat::readStatistics));
  }

  private static Digest readFirstFormat(StateReader in) {
    return new Digest(
        readVersion(in),
        in.optionalText(),
        readDefinition(in),
        in.map(from -> readRef(from, from.bits())),
        Ancestry.ofNodes(
            in
                .list(from -> new Ancestry.Node(from.bits(), from.bits(), (byte) from.number()))
                .stream()),
        in.list(DigestFormat::readStatistics));
  }

  private static long lastId(List<Ancestry.Node> nodes) {
    return nodes.isEmpty() ? Ancestry.NO_PARENT : nodes.get(nodes.size() - 1).id();
  }

  private static Definition readDefinition(StateReader in) {
    return new Definition(
        in.integer(),
        in.text(),
        in.map(from -> new PropertyValue(from.text(), from.flag())),
        in.schema(),
        in.text(),
        in.text());
  }

  private static RefState readRef(StateReader in, long snapshotId) {
    return new RefState(snapshotId, in.flag(), in.optionalText(), in.text());
  }

  private static StatisticsChange.File readStatistics(StateReader in) {
    return new StatisticsChange.File(
        in.constant(StatisticsChange.Kind.class), in.text(), in.text(), in.number());
  }

  static void writeVersion(StateWriter out, VersionRef version) {
    out.text(version.location()).number(version.lastUpdatedMs());
  }

  static VersionRef readVersion(StateReader in) {
    return new VersionRef(in.text(), in.number());
  }
}
