package dev.bergwatch.connectors.tail;

import dev.bergwatch.connectors.state.StateReader;
import dev.bergwatch.connectors.state.StateWriter;
import dev.bergwatch.model.digest.Ancestry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * A digest's snapshots in format 2: as chains, oldest first, so that only the first of a chain
 * names its parent. In that order the marks seldom change, and compress to almost nothing.
 */
final class AncestryFormat {
  /** In place of a parent's index: its id follows, since it has expired or closes a cycle. */
  private static final int BY_ID = -3;

  private AncestryFormat() {}

  /** Returns the snapshots in the order in which they were written. */
  static List<Ancestry.Node> write(StateWriter out, Ancestry ancestry) {
    List<Ancestry.Node> nodes = ancestry.nodes().toList();
    long[] ids = nodes.stream().mapToLong(Ancestry.Node::id).toArray();
    int[] parents =
        nodes.stream().mapToInt(node -> Arrays.binarySearch(ids, node.parent())).toArray();
    int[] positions = new int[ids.length];
    List<Ancestry.Node> written = new ArrayList<>(ids.length);
    Arrays.fill(positions, BY_ID);
    out.number(ids.length);
    for (int[] chain : chains(parents)) {
      long parent = nodes.get(chain[0]).parent();
      long position =
          parent == Ancestry.NO_PARENT || parent == Ancestry.UNSEEN_PARENT
              ? parent
              : parents[chain[0]] < 0 ? BY_ID : positions[parents[chain[0]]];
      out.number(chain.length).number(position);
      if (position == BY_ID) {
        out.bits(parent);
      }
      for (int index : chain) {
        positions[index] = written.size();
        written.add(nodes.get(index));
        out.bits(ids[index]).number(nodes.get(index).marks());
      }
    }
    return written;
  }

  /** In the order in which they were written. */
  static List<Ancestry.Node> read(StateReader in) {
    List<Ancestry.Node> nodes = new ArrayList<>();
    int size = in.integer();
    while (nodes.size() < size) {
      int length = in.integer();
      int position = in.integer();
      long parent =
          position == BY_ID ? in.bits() : position < 0 ? position : nodes.get(position).id();
      for (; length > 0; length--) {
        Ancestry.Node node = new Ancestry.Node(in.bits(), parent, (byte) in.number());
        nodes.add(node);
        parent = node.id();
      }
    }
    return nodes;
  }

  /** Every index is in one chain. Those from the childless come first, which leaves only cycles. */
  private static List<int[]> chains(int[] parents) {
    boolean[] hasChild = new boolean[parents.length];
    Arrays.stream(parents).filter(parent -> parent >= 0).forEach(parent -> hasChild[parent] = true);
    boolean[] taken = new boolean[parents.length];
    int[] line = new int[parents.length];
    List<int[]> chains = new ArrayList<>();
    IntStream.concat(
            IntStream.range(0, parents.length).filter(index -> !hasChild[index]),
            IntStream.range(0, parents.length))
        .forEach(
            newest -> {
              int oldest = line.length;
              for (int index = newest; index >= 0 && !taken[index]; index = parents[index]) {
                taken[index] = true;
                line[--oldest] = index;
              }
              if (oldest < line.length) {
                chains.add(Arrays.copyOfRange(line, oldest, line.length));
              }
            });
    return chains;
  }
}
