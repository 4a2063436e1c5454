package dev.bergwatch.console.query;

import com.google.common.collect.Lists;
import dev.bergwatch.analysis.alerts.BuiltIn;
import dev.bergwatch.console.store.AlertState;
import dev.bergwatch.console.store.TableLife;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jdbi.v3.core.Handle;

/**
 * The tables and views around one, as far as a drawing can hold them.
 *
 * @param levels from the farthest upstream to the farthest downstream
 * @param broken the open {@code view-broken} alerts, by the name of each view that they have
 * @param cut whether there are more
 */
public record LineageGraph(
    List<List<Lineage.Node>> levels, Set<Edge> edges, Map<String, AlertItem> broken, boolean cut) {
  private static final int MAX_DEPTH = 3;
  private static final int MAX_PER_LEVEL = 12;
  private static final int MAX_ALERTS = 100;

  /** Data flows from one name to the other. */
  public record Edge(String from, String to) {}

  public static LineageGraph of(Handle handle, TableItem table) {
    Lineage.Node centre =
        new Lineage.Node(
            table.table(),
            table.id(),
            Instant.EPOCH,
            table.view(),
            table.state() != TableLife.LIVE);
    Walk walk = new Walk(centre);
    List<List<Lineage.Node>> levels =
        new ArrayList<>(
            Lists.reverse(
                walk.levels(
                    id -> Lineage.upstreamOf(handle, id), (near, far) -> new Edge(far, near))));
    levels.add(List.of(centre));
    levels.addAll(walk.levels(id -> Lineage.downstreamOf(handle, id), Edge::new));
    return new LineageGraph(levels, walk.edges, brokenViews(handle), walk.cut);
  }

  private static Map<String, AlertItem> brokenViews(Handle handle) {
    Map<String, AlertItem> broken = new HashMap<>();
    Stream.of(AlertState.OPEN, AlertState.SILENCED)
        .map(state -> AlertQuery.of(state).ofRules(List.of(BuiltIn.VIEW_BROKEN.ruleName())))
        .flatMap(query -> query.page(handle, Paging.first(MAX_ALERTS)).items().stream())
        .forEach(alert -> alert.downstream().forEach(view -> broken.putIfAbsent(view, alert)));
    return broken;
  }

  /** Places each name once, at its nearest. */
  private static final class Walk {
    private final Lineage.Node centre;
    private final Set<String> placed = new HashSet<>();
    private final Set<Edge> edges = new LinkedHashSet<>();
    private boolean cut;

    Walk(Lineage.Node centre) {
      this.centre = centre;
      placed.add(centre.name());
    }

    List<List<Lineage.Node>> levels(
        LongFunction<List<Lineage.Node>> neighbours, BiFunction<String, String, Edge> edge) {
      List<List<Lineage.Node>> levels = new ArrayList<>();
      List<Lineage.Node> last = List.of(centre);
      while (!last.isEmpty()) {
        List<Lineage.Node> next = new ArrayList<>();
        int room = levels.size() < MAX_DEPTH ? MAX_PER_LEVEL : 0;
        for (Lineage.Node near : last) {
          for (Lineage.Node far :
              near.tableId() == 0 ? List.<Lineage.Node>of() : neighbours.apply(near.tableId())) {
            if (next.size() < room && placed.add(far.name())) {
              next.add(far);
            }
            if (!placed.contains(far.name())) {
              cut = true;
            } else if (!far.name().equals(near.name())) {
              edges.add(edge.apply(near.name(), far.name()));
            }
          }
        }
        if (!next.isEmpty()) {
          levels.add(next);
        }
        last = next;
      }
      return levels;
    }
  }
}
