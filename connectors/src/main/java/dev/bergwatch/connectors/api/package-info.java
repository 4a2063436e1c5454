/** The Java API: bergwatch's source inside a Flink job of one's own. */
@NullMarked
package dev.bergwatch.connectors.api;

import org.jspecify.annotations.NullMarked;
