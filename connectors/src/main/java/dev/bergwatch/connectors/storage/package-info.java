/** Read-only access to a table's files, and the words for what goes wrong with it. */
@NullMarked
package dev.bergwatch.connectors.storage;

import org.jspecify.annotations.NullMarked;
