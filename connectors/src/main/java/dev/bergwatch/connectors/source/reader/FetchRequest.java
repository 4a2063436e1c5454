package dev.bergwatch.connectors.source.reader;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.tail.Cursor;
import dev.bergwatch.connectors.tail.Tail;
import org.jspecify.annotations.Nullable;

/**
 * All that a fetch knows of its table, whose state belongs to another thread.
 *
 * @param token of the last poll, by which the catalog can answer that nothing has changed
 * @param renamedTo if set, the fetch only finishes the version in flight, by this name's files
 * @param failing whether the table has been reported as failing
 * @param retry whether the last fetch failed
 * @param describeFor the id of a command, if the fetch is to end with {@code table.described}
 */
record FetchRequest(
    Tail tail,
    Cursor from,
    @Nullable String token,
    @Nullable TableName renamedTo,
    boolean failing,
    boolean retry,
    @Nullable String describeFor) {}
