package dev.bergwatch.connectors.lifecycle;

import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.connectors.tail.CursorFormat;
import dev.bergwatch.connectors.tail.StoredIdentity;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A registry as stored. To change anything, add a format and keep reading the earlier ones. */
public final class RegistryFormat {
  private RegistryFormat() {}

  public static void write(StateWriter out, TableRegistry registry) {
    ListingHistory history = registry.history();
    out.text(registry.catalog())
        .list(registry.tables(), RegistryFormat::writeTable)
        .list(registry.tombstones().values(), RegistryFormat::writeTombstone)
        .text(history.selection())
        .list(history.neverListed(), RegistryFormat::writeBlindSpot)
        .list(history.unvisited(), CursorFormat::writeName);
  }

  public static TableRegistry read(StateReader in, int format) {
    return new TableRegistry(
        in.text(),
        in.list(from -> readTable(from, format)),
        in.list(
            from ->
                new NameTombstone(
                    CursorFormat.readName(from),
                    CursorFormat.readPredecessor(from),
                    from.integer())),
        new ListingHistory(
            in.text(),
            in.list(from -> readBlindSpot(from, format)),
            Set.copyOf(in.list(CursorFormat::readName))));
  }

  private static void writeBlindSpot(StateWriter out, Listing.BlindSpot spot) {
    out.list(spot.namespace(), StateWriter::text).constant(spot.scope());
  }

  /** Format 1 had no blind spot that hid a namespace's tables alone. */
  private static Listing.BlindSpot readBlindSpot(StateReader in, int format) {
    List<String> namespace = in.list(StateReader::text);
    return format == 1
        ? new Listing.BlindSpot(namespace, in.flag(), "")
        : new Listing.BlindSpot(namespace, in.constant(Listing.Scope.class), "");
  }

  private static void writeTable(StateWriter out, TrackedTable table) {
    new StoredIdentity(table.id(), table.name(), table.uuid()).write(out);
    out.number(table.generation())
        .optional(table.formerName(), CursorFormat::writeName)
        .number(table.renamedAtMs())
        .number(table.directives())
        .optional(table.outstanding(), LifecycleChangeFormat::write);
  }

  private static TrackedTable readTable(StateReader in, int format) {
    if (format < 3) {
      return readTable(in, in.text(), in.integer(), CursorFormat.readName(in), in.optionalText());
    }
    StoredIdentity table = StoredIdentity.read(in);
    return readTable(in, table.id(), in.integer(), table.name(), table.uuid());
  }

  private static TrackedTable readTable(
      StateReader in, String id, int generation, TableName name, @Nullable String uuid) {
    return new TrackedTable(
        id,
        generation,
        name,
        uuid,
        in.optional(CursorFormat::readName),
        in.number(),
        in.integer(),
        in.optional(LifecycleChangeFormat::read));
  }

  private static void writeTombstone(StateWriter out, NameTombstone tombstone) {
    CursorFormat.writeName(out, tombstone.name());
    CursorFormat.writePredecessor(out, tombstone.holder());
    out.number(tombstone.generation());
  }
}
