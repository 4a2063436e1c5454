package dev.bergwatch.connectors.view;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.bergwatch.connectors.sql.SqlLiterals;
import dev.bergwatch.model.policy.Masking;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CodingErrorAction;
import java.time.Duration;
import java.util.Map;

/**
 * Whether views are watched, and how.
 *
 * @param pollInterval the wait between two rounds, each of which looks at every view of a catalog
 * @param catalogAliases from an engine's name for a catalog to the configured one
 * @param maxSqlBytes in an event. Inputs are found in the whole text.
 */
public record ViewSettings(
    boolean enabled,
    Duration pollInterval,
    Map<String, String> catalogAliases,
    SqlMasking hideSql,
    int maxSqlBytes)
    implements Serializable {

  public static final ViewSettings OFF =
      new ViewSettings(false, Duration.ofSeconds(10), Map.of(), SqlMasking.NONE, 64 << 10);

  /** What is withheld of a view's SQL. */
  public enum SqlMasking {
    NONE,
    /** Strings, numbers and comments. */
    LITERALS,
    ALL
  }

  /** The SQL as it may be shown, at any length. */
  String masked(String sql, String dialect) {
    return switch (hideSql) {
      case NONE -> sql;
      case LITERALS -> SqlLiterals.masked(sql, dialect);
      case ALL -> Masking.MASK;
    };
  }

  /** As much of the text as the limit allows, in whole characters. */
  String cut(String sql) {
    CharBuffer rest = CharBuffer.wrap(sql);
    UTF_8
        .newEncoder()
        .onMalformedInput(CodingErrorAction.REPLACE)
        .encode(rest, ByteBuffer.allocate(maxSqlBytes), true);
    return sql.substring(0, rest.position());
  }
}
