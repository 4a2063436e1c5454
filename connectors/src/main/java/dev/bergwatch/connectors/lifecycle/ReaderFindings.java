package dev.bergwatch.connectors.lifecycle;

import java.util.Map;
import java.util.Set;

/**
 * What the readers' polls have shown of a catalog. An absent table may have moved onto another
 * table's name, so it counts as dropped only once every name has been checked since.
 *
 * @param notFound the ids of tables that their readers do not find under their names
 * @param neverFound those of them that have never been read
 * @param oldestChecksMs by id, when the tables that have waited longest were last found
 * @param othersCheckedMs every other table has been checked since then
 */
public record ReaderFindings(
    Set<String> notFound,
    Set<String> neverFound,
    Map<String, Long> oldestChecksMs,
    long othersCheckedMs) {}
