package dev.bergwatch.analysis.settings;

import java.io.File;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Checks the {@code ${env:NAME}} and {@code ${file:PATH}} in a value, without reading a secret. */
final class References {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(env|file):([^}]+)}");
  private static final Pattern NEAR_MISS =
      Pattern.compile("(?i)\\$\\{\\s*(env|file)\\b|^\\$\\{\\w+}$");

  private References() {}

  /**
   * What is wrong with the value's references, if anything.
   *
   * @param here whether they must resolve in this process
   */
  static Optional<String> problem(String value, boolean here) {
    Matcher reference = REFERENCE.matcher(value);
    while (here && reference.find()) {
      String name = reference.group(2);
      if (reference.group(1).equals("env")) {
        if (System.getenv(name) == null) {
          return Optional.of(
              "the environment variable " + name + " is not set. Set it, or correct the name.");
        }
      } else if (!isReadable(name)) {
        return Optional.of(
            "the file " + name + " cannot be read. Check its path and its permissions.");
      }
    }
    return NEAR_MISS.matcher(reference.replaceAll("-")).find()
        ? Optional.of("write a reference as ${env:NAME} or ${file:PATH}.")
        : Optional.empty();
  }

  private static boolean isReadable(String path) {
    File file = new File(path);
    return file.canRead() && !file.isDirectory();
  }
}
