/** The settings of an HTTP endpoint, which webhooks and lineage share. */
@NullMarked
package dev.bergwatch.job.http;

import org.jspecify.annotations.NullMarked;
