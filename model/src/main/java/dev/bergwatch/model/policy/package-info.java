/** What users choose to see: name patterns and masking. */
@NullMarked
package dev.bergwatch.model.policy;

import org.jspecify.annotations.NullMarked;
