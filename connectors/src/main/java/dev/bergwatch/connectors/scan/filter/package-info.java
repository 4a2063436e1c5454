/** Which files a scan with a filter would open, and why it would skip the others. */
@Internal
@NullMarked
package dev.bergwatch.connectors.scan.filter;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
