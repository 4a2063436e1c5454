package dev.bergwatch.analysis.settings;

import java.util.ArrayDeque;
import java.util.Deque;
import org.snakeyaml.engine.v2.nodes.MappingNode;
import org.snakeyaml.engine.v2.nodes.Node;
import org.snakeyaml.engine.v2.nodes.NodeTuple;
import org.snakeyaml.engine.v2.nodes.ScalarNode;
import org.snakeyaml.engine.v2.nodes.SequenceNode;

/**
 * Weighs a document as if each alias were written out, and each value under its whole dotted name.
 * That is the work of reading it, which a small file can make endless.
 */
final class Expansion {
  private static final long MAX_CHARACTERS = 8 << 20;

  /** So that empty values count too. */
  private static final int PER_NODE = 16;

  private record Named(Node node, long nameLength) {}

  private final Deque<Named> pending = new ArrayDeque<>();
  private long characters;

  private Expansion() {}

  /** Stops at the limit, so it also ends for an alias inside its own anchor. */
  static boolean isTooLarge(Node root) {
    Expansion expansion = new Expansion();
    expansion.add(root, 0);
    while (!expansion.pending.isEmpty() && expansion.characters <= MAX_CHARACTERS) {
      expansion.addChildren(expansion.pending.remove());
    }
    return expansion.characters > MAX_CHARACTERS;
  }

  private void addChildren(Named parent) {
    if (parent.node() instanceof SequenceNode list) {
      list.getValue().forEach(item -> add(item, parent.nameLength()));
    } else if (parent.node() instanceof MappingNode mapping) {
      for (NodeTuple entry : mapping.getValue()) {
        add(entry.getValueNode(), parent.nameLength() + length(entry.getKeyNode()));
      }
    }
  }

  private void add(Node node, long nameLength) {
    characters += PER_NODE + nameLength + length(node);
    pending.add(new Named(node, nameLength));
  }

  private static int length(Node node) {
    return node instanceof ScalarNode scalar ? scalar.getValue().length() : 0;
  }
}
