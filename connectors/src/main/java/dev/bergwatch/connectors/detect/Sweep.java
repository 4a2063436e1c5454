package dev.bergwatch.connectors.detect;

import java.util.List;

/**
 * What one reading of a catalog's pointers found.
 *
 * @param hints oldest first. The last one for a name has its present pointer, or none if the sweep
 *     can no longer see the table.
 * @param requests what the sweep cost the catalog
 * @param tables how many wanted tables it knows of
 */
public record Sweep(List<Hint> hints, int requests, int tables) {
  public Sweep {
    hints = List.copyOf(hints);
  }
}
