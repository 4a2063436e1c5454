package dev.bergwatch.connectors.lifecycle;

import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.tail.Predecessor;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/** Something to say of a table that its log cannot reproduce, so it is stored before it is said. */
public sealed interface LifecycleChange extends Serializable {

  /** Whether the table is no longer followed afterwards. */
  default boolean ends() {
    return this instanceof Dropped
        || this instanceof Released
        || (this instanceof Renamed renamed && !renamed.watched());
  }

  /** The table has a new name, which the globs may or may not match. */
  record Renamed(TableName to, boolean watched, @Nullable Predecessor predecessor)
      implements LifecycleChange {}

  /** The table is gone. */
  record Dropped(@Nullable String replacedByUuid) implements LifecycleChange {}

  /** The configuration no longer covers the table. */
  record Released() implements LifecycleChange {}

  /** The table cannot be read. */
  record Failed(String cause) implements LifecycleChange {}

  /** The table can be read again. */
  record Recovered() implements LifecycleChange {}
}
