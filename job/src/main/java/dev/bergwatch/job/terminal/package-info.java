/**
 * What a command shows: text that is safe on a screen, tables, JSON lists, progress and failure.
 */
@NullMarked
package dev.bergwatch.job.terminal;

import org.jspecify.annotations.NullMarked;
