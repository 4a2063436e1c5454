package dev.bergwatch.connectors.tail;

import dev.bergwatch.model.event.ChangeEvent;
import dev.bergwatch.model.event.Event;
import dev.bergwatch.model.event.EventType;
import dev.bergwatch.model.event.FileInfo;
import dev.bergwatch.model.event.InventoryCompleted;
import dev.bergwatch.model.event.SnapshotInfo;
import dev.bergwatch.model.event.SnapshotsRemoved;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A consumer's copy of the files on {@code main}, kept as {@code docs/events.md} describes. */
final class FileMirror implements Consumer<ChangeEvent> {
  private final Map<String, List<ChangeEvent>> unpublished = new HashMap<>();
  private final Set<String> applied = new HashSet<>();
  private List<String> files = new ArrayList<>();
  private List<String> inventory = new ArrayList<>();

  static FileMirror of(List<Event> events) {
    FileMirror mirror = new FileMirror();
    events.forEach(event -> mirror.accept(event.decode()));
    return mirror;
  }

  /** What tells one live file from another. */
  static String key(String path, @Nullable Long contentOffset) {
    return contentOffset == null ? path : path + "@" + contentOffset;
  }

  static String key(ChangeEvent event) {
    FileInfo file = event.data(FileInfo.class);
    return key(file.path(), file.contentOffset());
  }

  List<String> files() {
    return files;
  }

  @Override
  public void accept(ChangeEvent event) {
    if (!applied.add(event.id())) {
      return;
    }
    switch (event.type()) {
      case SNAPSHOT_ADDED ->
          unpublished.put(event.data(SnapshotInfo.class).snapshotId(), new ArrayList<>());
      case FILE_ADDED, FILE_REMOVED ->
          Optional.ofNullable(unpublished.get(event.data(FileInfo.class).snapshotId()))
              .ifPresent(changes -> changes.add(event));
      case SNAPSHOT_PUBLISHED ->
          Optional.ofNullable(unpublished.remove(event.data(SnapshotInfo.class).snapshotId()))
              .ifPresent(changes -> changes.forEach(this::apply));
      case SNAPSHOT_REMOVED ->
          event.data(SnapshotsRemoved.class).snapshotIds().forEach(unpublished::remove);
      case INVENTORY_STARTED -> inventory = new ArrayList<>();
      case FILE_EXISTING -> inventory.add(key(event));
      case INVENTORY_COMPLETED ->
          files = event.data(InventoryCompleted.class).complete() ? inventory : files;
      default -> {}
    }
  }

  private void apply(ChangeEvent change) {
    if (change.type() == EventType.FILE_ADDED) {
      files.add(key(change));
    } else {
      files.remove(key(change));
    }
  }
}
