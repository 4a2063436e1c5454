/** Opens catalogs and table folders, lists tables, and finds a table's newest metadata version. */
@NullMarked
package dev.bergwatch.connectors.catalog;

import org.jspecify.annotations.NullMarked;
