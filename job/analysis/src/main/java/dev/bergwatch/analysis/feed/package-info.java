/** What the derived feeds have in common. */
@Internal
@NullMarked
package dev.bergwatch.analysis.feed;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
