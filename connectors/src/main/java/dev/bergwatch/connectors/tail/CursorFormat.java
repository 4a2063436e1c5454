package dev.bergwatch.connectors.tail;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;

/**
 * A cursor as stored, in format 2. Whoever stores one stores the format beside it; to change
 * anything here, add a format and keep reading this one.
 */
public final class CursorFormat {
  private CursorFormat() {}

  public static void write(StateWriter out, Cursor cursor) {
    new StoredIdentity(cursor.tableId(), cursor.name(), cursor.uuid()).write(out);
    out.optional(cursor.origin(), CursorFormat::writeOrigin)
        .optional(cursor.digest(), DigestFormat::write)
        .list(cursor.recent(), StateWriter::bits)
        .number(cursor.epoch())
        .constant(cursor.inventory())
        .optional(cursor.transition(), CursorFormat::writeTransition);
  }

  /** Reads the format that {@link #write} writes. */
  public static Cursor read(StateReader in) {
    return read(in, 2);
  }

  public static Cursor read(StateReader in, int format) {
    StoredIdentity table =
        format == 1
            ? new StoredIdentity(in.text(), readName(in), in.optionalText())
            : StoredIdentity.read(in);
    return new Cursor(
        table.id(),
        table.name(),
        table.uuid(),
        in.optional(CursorFormat::readOrigin),
        in.optional(from -> DigestFormat.read(from, format)),
        in.list(StateReader::bits),
        in.integer(),
        in.constant(Cursor.InventoryDue.class),
        in.optional(from -> readTransition(from, format)));
  }

  public static void writeName(StateWriter out, TableName name) {
    out.text(name.catalog()).list(name.parts(), StateWriter::text);
  }

  public static TableName readName(StateReader in) {
    return new TableName(in.text(), in.list(StateReader::text));
  }

  public static void writePredecessor(StateWriter out, Predecessor predecessor) {
    out.optionalText(predecessor.uuid()).optionalText(predecessor.schemaJson());
  }

  public static Predecessor readPredecessor(StateReader in) {
    return new Predecessor(in.optionalText(), in.optionalText());
  }

  private static void writeOrigin(StateWriter out, Origin origin) {
    out.flag(origin.created())
        .number(origin.watchedSinceMs())
        .optional(origin.head(), DigestFormat::writeVersion)
        .optional(origin.predecessor(), CursorFormat::writePredecessor);
  }

  private static Origin readOrigin(StateReader in) {
    return new Origin(
        in.flag(),
        in.number(),
        in.optional(DigestFormat::readVersion),
        in.optional(CursorFormat::readPredecessor));
  }

  private static void writeTransition(StateWriter out, VersionTransition transition) {
    DigestFormat.write(out.constant(transition.kind()), transition.target());
    Position position = transition.position();
    out.number(transition.lostVersions())
        .list(transition.newSnapshots(), StateWriter::bits)
        .list(transition.incomplete(), StateWriter::bits)
        .flag(transition.inventorySpoiled())
        .number(position.item())
        .constant(position.stage())
        .number(position.emitted())
        .text(position.lastId())
        .flag(position.done())
        .number(position.filesAdded())
        .number(position.filesRemoved());
  }

  private static VersionTransition readTransition(StateReader in, int format) {
    return new VersionTransition(
        in.constant(VersionTransition.Kind.class),
        DigestFormat.read(in, format),
        in.integer(),
        in.list(StateReader::bits),
        in.list(StateReader::bits),
        in.flag(),
        new Position(
            in.integer(),
            in.constant(Position.Stage.class),
            in.number(),
            in.text(),
            in.flag(),
            in.number(),
            in.number()));
  }
}
