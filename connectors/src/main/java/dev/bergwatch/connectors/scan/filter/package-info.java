/** Which files a scan with a filter would open, and why it would skip the others. */
@NullMarked
package dev.bergwatch.connectors.scan.filter;

import org.jspecify.annotations.NullMarked;
