package dev.bergwatch.connectors.source.split;

import dev.bergwatch.connectors.lifecycle.Directive;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.source.SourceEvent;

/**
 * All that the enumerator wants of a reader just now. Each replaces the last, so it does no harm to
 * hear one twice, or again after a failover that rewound the reader alone. The enumerator does not
 * know where a table is after a rescale; a reader ignores what is not its own.
 *
 * @param forget closed tables that the enumerator has let go of
 * @param unidentified tables whose UUID the enumerator would like to learn
 * @param unexplained tables that cannot be found, though nothing shows that they were dropped
 * @param searchingCatalogs where a table is missing, and may have taken another's name
 * @param budgetShares by catalog, how much of the polling budget discovery and sweeps leave
 * @param failingCatalogs the cause, by name
 */
public record ReaderInstructions(
    List<Directive> directives,
    Set<String> forget,
    Set<String> unidentified,
    Set<String> unexplained,
    Set<String> searchingCatalogs,
    Map<String, Double> budgetShares,
    Map<String, String> failingCatalogs)
    implements SourceEvent {

  public static final ReaderInstructions NONE =
      new ReaderInstructions(List.of(), Set.of(), Set.of(), Set.of(), Set.of(), Map.of(), Map.of());
}
