package dev.bergwatch.analysis.footers;

/** What became of a new file of a chosen table. Each has a counter of its own. */
public enum Outcome {
  INSPECTED("footersInspected"),
  NOT_SAMPLED("footersNotSampled"),
  BUSY("footersSkippedBusy"),
  NOT_PARQUET("footersSkippedOtherFormat"),
  /** The footer is encrypted, or too large to read. */
  OPAQUE("footersSkippedOpaque"),
  /** The file is gone, but so is its snapshot or its table. */
  EXPIRED("footersSkippedExpired"),
  TIMED_OUT("footersTimedOut"),
  FAILED("footersFailed");

  private final String metric;

  Outcome(String metric) {
    this.metric = metric;
  }

  public String metric() {
    return metric;
  }
}
