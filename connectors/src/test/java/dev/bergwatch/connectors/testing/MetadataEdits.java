package dev.bergwatch.connectors.testing;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.bergwatch.model.event.EventJson;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.function.Consumer;

/** Rewrites local metadata files in place, to imitate other writers. */
public final class MetadataEdits {
  private MetadataEdits() {}

  public static void edit(String location, Consumer<ObjectNode> change) {
    try {
      Path file = TestTable.local(location);
      ObjectNode root = (ObjectNode) EventJson.tree(Files.readAllBytes(file));
      change.accept(root);
      Files.write(file, EventJson.bytes(root));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Cuts any local file to the first half of its bytes. */
  public static void truncate(String location) {
    try {
      Path file = TestTable.local(location);
      byte[] bytes = Files.readAllBytes(file);
      Files.write(file, Arrays.copyOf(bytes, bytes.length / 2));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static void delete(String location) {
    try {
      Files.delete(TestTable.local(location));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
