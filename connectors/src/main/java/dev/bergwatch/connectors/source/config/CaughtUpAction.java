package dev.bergwatch.connectors.source.config;

import java.io.Serializable;
import java.util.List;

/** What to do once the source has caught up. It travels with the job graph. */
@FunctionalInterface
public interface CaughtUpAction extends Serializable {

  /**
   * The troubles are a line for each catalog, and for the first few tables, that cannot be read.
   */
  void run(List<String> troubles);
}
