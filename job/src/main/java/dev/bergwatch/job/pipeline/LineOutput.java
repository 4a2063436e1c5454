package dev.bergwatch.job.pipeline;

/** Where events go when there is no Kafka. Several tasks write at once, each whole lines. */
public interface LineOutput {

  /** Writes one event, and a line end after it. May buffer. */
  void println(byte[] line);

  /** Returns only if everything so far is written: a checkpoint relies on it. */
  void flush();
}
