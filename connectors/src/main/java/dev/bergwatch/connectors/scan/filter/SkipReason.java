package dev.bergwatch.connectors.scan.filter;

/** Why a scan would leave a file unopened. */
public enum SkipReason {
  /** Its whole manifest is ruled out by the partition ranges in the manifest list. */
  MANIFEST_RANGE,
  PARTITION,
  /** Its bounds and its counts of rows, nulls and NaNs leave no row that could match. */
  COLUMN_STATISTICS,
  /** It is a delete file, and applies to none of the data files that are kept. */
  NO_DATA_FILE
}
