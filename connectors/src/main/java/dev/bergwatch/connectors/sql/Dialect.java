package dev.bergwatch.connectors.sql;

import java.util.Locale;
import java.util.Set;

/** The two families of SQL that views are written in. */
enum Dialect {
  /** Double quotes make a string, a backslash escapes, and comments nest. */
  SPARK,
  /** As in the standard, double quotes make a name. */
  TRINO;

  private static final Set<String> LIKE_SPARK = Set.of("spark", "hive", "databricks", "impala");

  /** The nearer of the two. */
  static Dialect of(String name) {
    return LIKE_SPARK.contains(name.toLowerCase(Locale.ROOT)) ? SPARK : TRINO;
  }

  /** The reading to trust about literals. Unless it is known better, double quotes hold one. */
  static Dialect cautious(String name) {
    return name.equalsIgnoreCase("trino") ? TRINO : SPARK;
  }

  Dialect other() {
    return this == SPARK ? TRINO : SPARK;
  }
}
