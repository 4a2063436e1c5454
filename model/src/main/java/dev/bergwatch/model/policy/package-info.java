/** What users choose to see: name patterns and masking. */
@Internal
@NullMarked
package dev.bergwatch.model.policy;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
