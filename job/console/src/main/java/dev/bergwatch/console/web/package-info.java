/** The pages, the API and who may see them. */
@Internal
@NullMarked
package dev.bergwatch.console.web;

import dev.bergwatch.model.Internal;
import org.jspecify.annotations.NullMarked;
