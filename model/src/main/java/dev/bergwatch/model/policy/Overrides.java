package dev.bergwatch.model.policy;

import java.io.Serializable;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Other settings for some tables. Setting by setting, the first entry that has a value wins. */
public record Overrides<T extends Overrides.Entry>(List<T> entries) implements Serializable {
  /** Settings, and the tables that they are for. */
  public interface Entry extends Serializable {
    List<Glob> tables();
  }

  /** The entries that cover a table, the winner first. */
  public Stream<T> matching(String table) {
    return entries.stream().filter(entry -> Glob.anyMatches(entry.tables(), table));
  }

  public <V> V valueOf(String table, Function<T, @Nullable V> setting, V otherwise) {
    return matching(table).map(setting).filter(Objects::nonNull).findFirst().orElse(otherwise);
  }
}
