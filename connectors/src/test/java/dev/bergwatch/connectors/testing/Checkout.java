package dev.bergwatch.connectors.testing;

import java.nio.file.Files;
import java.nio.file.Path;

/** Finds files of the source tree, whichever module a test runs in. */
public final class Checkout {
  private Checkout() {}

  public static Path resolve(String relative) {
    Path start = Path.of("").toAbsolutePath();
    for (Path folder = start; folder != null; folder = folder.getParent()) {
      if (Files.isDirectory(folder.resolve("connectors/src"))) {
        return folder.resolve(relative);
      }
    }
    throw new IllegalStateException("Tests must run inside the checkout, not in " + start);
  }
}
