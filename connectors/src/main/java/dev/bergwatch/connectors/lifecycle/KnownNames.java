package dev.bergwatch.connectors.lifecycle;

import dev.bergwatch.connectors.catalog.Listing;
import dev.bergwatch.connectors.catalog.TableName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The last listing of a catalog, brought up to date wherever namespaces were listed again since.
 *
 * @param fresh the namespaces that were listed just now; null if the whole catalog was
 */
public record KnownNames(Listing listing, @Nullable Set<List<String>> fresh) {
  public boolean isWhole() {
    return fresh == null;
  }

  boolean isFresh(TableName name) {
    return fresh == null || fresh.contains(name.namespace());
  }
}
