/** Rules and standing conditions that raise alerts, and where alerts are sent. */
@NullMarked
package dev.bergwatch.job.alerts;

import org.jspecify.annotations.NullMarked;
