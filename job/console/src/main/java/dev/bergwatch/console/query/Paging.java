package dev.bergwatch.console.query;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Preconditions;
import com.google.common.io.BaseEncoding;
import dev.bergwatch.model.event.EventJson;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which part of a list is wanted. A cursor holds the sort keys of the last item seen, so a page
 * costs the same at any depth, and new items do not shift it.
 */
public record Paging(@Nullable String cursor, int limit) {
  public static Paging first(int limit) {
    return new Paging(null, limit);
  }

  static String cursorOf(List<?> keys) {
    return BaseEncoding.base64Url().omitPadding().encode(EventJson.bytes(keys));
  }

  /** The keys in the cursor, which must be of these classes; none on the first page. */
  List<Object> keys(List<? extends Class<?>> classes) {
    if (cursor == null) {
      return List.of();
    }
    try {
      JsonNode keys = EventJson.tree(BaseEncoding.base64Url().decode(cursor));
      Preconditions.checkArgument(keys.isArray() && keys.size() == classes.size());
      List<Object> values = new ArrayList<>();
      for (int i = 0; i < classes.size(); i++) {
        JsonNode key = keys.get(i);
        Preconditions.checkArgument(
            classes.get(i) == String.class
                ? key.isTextual() && key.asText().indexOf('\0') < 0
                : key.isNumber());
        values.add(EventJson.mapper().convertValue(key, classes.get(i)));
      }
      return values;
    } catch (IllegalArgumentException | UncheckedIOException e) {
      throw new BadQueryException(
          "cursor: it is not one that this list gave. Leave it out to start from the top.");
    }
  }
}
