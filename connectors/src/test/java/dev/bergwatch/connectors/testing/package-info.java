/** Real tables and loopback servers for the tests of this module and of the job. */
@NullMarked
package dev.bergwatch.connectors.testing;

import org.jspecify.annotations.NullMarked;
