package dev.bergwatch.connectors.tail;

/**
 * A place among the events of one version.
 *
 * @param item which of the version's snapshots; 0 before them all, one past the last after them
 * @param emitted how many events of this stage are out
 * @param lastId the id of the last of those, by which a restore knows that it derived the same ones
 * @param done whether the stage has no more events
 * @param filesAdded file events of the open snapshot or inventory
 */
public record Position(
    int item,
    Stage stage,
    long emitted,
    String lastId,
    boolean done,
    long filesAdded,
    long filesRemoved) {

  static final Position START = new Position(0, Stage.DEFINITION, 0, "", false, 0, 0);

  /** The stages of a version, in order. The names are stored. */
  public enum Stage {
    DEFINITION,
    SNAPSHOT_ADDED,
    FILES,
    SNAPSHOT_COMPLETED,
    PARTITIONS,
    SNAPSHOT_PUBLISHED,
    REFS,
    INVENTORY_STARTED,
    INVENTORY,
    INVENTORY_COMPLETED,
    REMOVALS
  }

  boolean isPast(int otherItem, Stage otherStage) {
    int order = item != otherItem ? Integer.compare(item, otherItem) : stage.compareTo(otherStage);
    return order > 0 || (order == 0 && done);
  }
}
