package dev.bergwatch.model.event;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Why a table cannot be read or, on recovery, could not be.
 *
 * @param properties on a failure, the last known values of those that alerts carry as labels
 */
public record TableFailure(
    String cause,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Map<String, String> properties)
    implements EventData {
  public TableFailure(String cause) {
    this(cause, null);
  }
}
