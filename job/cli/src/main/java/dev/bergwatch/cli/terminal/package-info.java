/**
 * What a command shows: text that is safe on a screen, tables, JSON lists, progress and failure.
 */
@Internal
@NullMarked
package dev.bergwatch.cli.terminal;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
