/** Typed reading of YAML that collects every problem with its line. It knows no setting by name. */
@NullMarked
package dev.bergwatch.job.settings;

import org.jspecify.annotations.NullMarked;
