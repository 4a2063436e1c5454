package dev.bergwatch.console.web;

import static dev.bergwatch.analysis.html.Html.tag;
import static java.util.Objects.requireNonNull;

import dev.bergwatch.analysis.html.Html;
import dev.bergwatch.console.query.Lineage;
import dev.bergwatch.console.query.LineageGraph;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Draws a lineage graph as SVG: a column for each level, with data flowing to the right. */
final class LineageDrawing {
  private static final int WIDTH = 200;
  private static final int HEIGHT = 46;
  private static final int COLUMN = WIDTH + 56;
  private static final int ROW = HEIGHT + 12;
  private static final int MARGIN = 3;
  private static final int CHARACTERS = 24;

  private final LineageGraph graph;
  private final long centreId;
  private final int rows;
  private final Map<String, Corner> corners = new HashMap<>();

  private record Corner(int x, int y) {}

  private LineageDrawing(LineageGraph graph, long centreId) {
    this.graph = graph;
    this.centreId = centreId;
    this.rows = graph.levels().stream().mapToInt(List::size).max().orElse(0);
    for (int column = 0; column < graph.levels().size(); column++) {
      List<Lineage.Node> level = graph.levels().get(column);
      for (int row = 0; row < level.size(); row++) {
        corners.put(
            level.get(row).name(),
            new Corner(
                MARGIN + column * COLUMN, MARGIN + row * ROW + (rows - level.size()) * ROW / 2));
      }
    }
  }

  /** Null for a table that stands alone. */
  static @Nullable Html of(LineageGraph graph, long centreId) {
    return graph.edges().isEmpty() ? null : new LineageDrawing(graph, centreId).draw();
  }

  private Html draw() {
    return tag("svg")
        .attribute("width", 2 * MARGIN + (graph.levels().size() - 1) * COLUMN + WIDTH)
        .attribute("height", 2 * MARGIN + (rows - 1) * ROW + HEIGHT)
        .with(
            graph.edges().stream().map(this::edge),
            graph.levels().stream().flatMap(List::stream).map(this::node));
  }

  /** A curve from one box's right side to the other's left, and an arrow's head. */
  private Html edge(LineageGraph.Edge edge) {
    Corner from = requireNonNull(corners.get(edge.from()));
    Corner to = requireNonNull(corners.get(edge.to()));
    int bend = (COLUMN - WIDTH) / 2;
    int startX = from.x() + WIDTH;
    int startY = from.y() + HEIGHT / 2;
    int endY = to.y() + HEIGHT / 2;
    String path =
        "M%s %s C%s %s %s %s %s %s m-6 -4 l6 4 l-6 4"
            .formatted(startX, startY, startX + bend, startY, to.x() - bend, endY, to.x(), endY);
    return tag("path").attribute("d", path).with();
  }

  private Html node(Lineage.Node node) {
    Corner corner = requireNonNull(corners.get(node.name()));
    boolean broken = graph.broken().containsKey(node.name());
    String kind = node.tableId() == 0 ? "not a watched table" : node.view() ? "view" : "table";
    String words = node.gone() ? kind + ", gone" : broken ? kind + ", broken" : kind;
    Html box =
        tag(broken || node.gone()
                ? "g.breaking"
                : node.tableId() == 0 ? "g.other" : node.view() ? "g.schema" : "g.append")
            .attribute("transform", "translate(%s %s)".formatted(corner.x(), corner.y()))
            .attribute("aria-current", node.tableId() == centreId ? "page" : null)
            .with(
                tag("title", node.name()),
                tag("rect")
                    .attribute("width", WIDTH)
                    .attribute("height", HEIGHT)
                    .attribute("rx", 7)
                    .with(),
                tag("text").attribute("x", 10).attribute("y", 20).with(ending(node.name())),
                tag("text.role").attribute("x", 10).attribute("y", 36).with(words));
    return node.tableId() == 0 || node.tableId() == centreId
        ? box
        : tag("a").attribute("href", Links.table(node.name(), node.tableId())).with(box);
  }

  /** The end of a name tells it from its neighbours. */
  private static String ending(String name) {
    int excess = name.codePointCount(0, name.length()) - CHARACTERS;
    return excess <= 0 ? name : "…" + name.substring(name.offsetByCodePoints(0, excess + 1));
  }
}
