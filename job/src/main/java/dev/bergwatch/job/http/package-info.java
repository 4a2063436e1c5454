/** The settings of an HTTP endpoint, which webhooks and lineage share. */
@Internal
@NullMarked
package dev.bergwatch.job.http;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
