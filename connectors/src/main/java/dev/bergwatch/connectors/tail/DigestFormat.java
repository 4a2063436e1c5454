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

/** A digest as stored inside a cursor; see {@link CursorFormat}. */
final class DigestFormat {
  private DigestFormat() {}

  static void write(StateWriter out, Digest digest) {
    writeVersion(out, digest.version());
    Definition definition = digest.definition();
    out.optionalText(digest.uuid())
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
                    .number(file.sizeBytes()));
  }

  static Digest read(StateReader in) {
    return new Digest(
        readVersion(in),
        in.optionalText(),
        new Definition(
            in.integer(),
            in.text(),
            in.map(from -> new PropertyValue(from.text(), from.flag())),
            in.text(),
            in.text(),
            in.text()),
        in.map(from -> new RefState(from.bits(), from.flag(), from.optionalText(), from.text())),
        Ancestry.ofNodes(
            in
                .list(from -> new Ancestry.Node(from.bits(), from.bits(), (byte) from.number()))
                .stream()),
        in.list(
            from ->
                new StatisticsChange.File(
                    from.constant(StatisticsChange.Kind.class),
                    from.text(),
                    from.text(),
                    from.number())));
  }

  static void writeVersion(StateWriter out, VersionRef version) {
    out.text(version.location()).number(version.lastUpdatedMs());
  }

  static VersionRef readVersion(StateReader in) {
    return new VersionRef(in.text(), in.number());
  }
}
