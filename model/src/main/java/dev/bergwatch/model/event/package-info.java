/** The events: their types, envelope, JSON and typed payloads. */
@NullMarked
package dev.bergwatch.model.event;

import org.jspecify.annotations.NullMarked;
