package dev.bergwatch.analysis.maintenance;

/** An engine whose statements a request can carry. Spark's are always there. */
public enum Engine {
  SPARK,
  TRINO,
  ATHENA
}
