package dev.bergwatch.analysis.html;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;

/** The style sheets and scripts of pages. */
public final class Assets {
  private Assets() {}

  /** The style sheet of every page. */
  public static String style() {
    return read(Assets.class, "page.css");
  }

  /** The script of every page: its theme switch and its Copy buttons. */
  public static String script() {
    return read(Assets.class, "page.js");
  }

  /** A text file beside a class. */
  public static String read(Class<?> beside, String name) {
    try {
      // A browser hashes a script after it has normalised the line ends.
      return Resources.toString(Resources.getResource(beside, name), UTF_8).replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
