package dev.bergwatch.connectors.lifecycle;

import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.connectors.tail.CursorFormat;
import java.util.Set;

/**
 * A registry as stored, in format 1. To change anything, add a format and keep reading this one.
 */
public final class RegistryFormat {
  private RegistryFormat() {}

  public static void write(StateWriter out, TableRegistry registry) {
    ListingHistory history = registry.history();
    out.text(registry.catalog())
        .list(registry.tables(), RegistryFormat::writeTable)
        .list(registry.tombstones().values(), RegistryFormat::writeTombstone)
        .text(history.selection())
        .list(
            history.neverListed(),
            (to, spot) -> to.list(spot.namespace(), StateWriter::text).flag(spot.onlyNested()))
        .list(history.unvisited(), CursorFormat::writeName);
  }

  public static TableRegistry read(StateReader in) {
    return new TableRegistry(
        in.text(),
        in.list(RegistryFormat::readTable),
        in.list(
            from ->
                new NameTombstone(
                    CursorFormat.readName(from),
                    CursorFormat.readPredecessor(from),
                    from.integer())),
        new ListingHistory(
            in.text(),
            in.list(from -> new Listing.BlindSpot(from.list(StateReader::text), from.flag(), "")),
            Set.copyOf(in.list(CursorFormat::readName))));
  }

  private static void writeTable(StateWriter out, TrackedTable table) {
    CursorFormat.writeName(out.text(table.id()).number(table.generation()), table.name());
    out.optionalText(table.uuid())
        .optional(table.formerName(), CursorFormat::writeName)
        .number(table.renamedAtMs())
        .number(table.directives())
        .optional(table.outstanding(), LifecycleChangeFormat::write);
  }

  private static TrackedTable readTable(StateReader in) {
    return new TrackedTable(
        in.text(),
        in.integer(),
        CursorFormat.readName(in),
        in.optionalText(),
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
