package dev.bergwatch.connectors.storage;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Tells which memory ran out, also where the error has become another one's message. */
final class OutOfMemory {
  /**
   * Flink ships errors as text. Java keeps only the text of one that struck while a class was
   * initialized, and from then on throws NoClassDefFoundError for that class.
   */
  private static final Pattern QUOTED =
      Pattern.compile("(?:Exception |[\\w.$]+: ){0,4}java\\.lang\\.OutOfMemoryError:? ?(.*)");

  private OutOfMemory() {}

  static Optional<SetupException> explain(List<Throwable> chain) {
    for (Throwable link : chain) {
      Matcher quoted = QUOTED.matcher(String.valueOf(link.getMessage()));
      if (link instanceof OutOfMemoryError) {
        return Optional.of(explain(link.getMessage() == null ? "" : link.getMessage()));
      } else if (quoted.lookingAt()) {
        return Optional.of(explain(quoted.group(1)));
      }
    }
    return Optional.empty();
  }

  private static SetupException explain(String message) {
    String detail = message.replaceFirst("(\\. | \\[in thread)(?s:.*)", "");
    String cause = detail.isBlank() ? "Out of memory" : "Out of memory (" + detail + ")";
    return new SetupException(cause, fix(detail.toLowerCase(Locale.ROOT)));
  }

  private static String fix(String detail) {
    if (detail.contains("native thread")) {
      return "Raise the limit on threads or on memory of the process or its container";
    }
    if (detail.contains("metaspace") || detail.contains("class space")) {
      return "Raise -XX:MaxMetaspaceSize in JAVA_OPTS, or jvm-metaspace.size on a cluster";
    }
    if (detail.contains("direct buffer")) {
      return "Raise -XX:MaxDirectMemorySize in JAVA_OPTS, or"
          + " taskmanager.memory.task.off-heap.size on a cluster";
    }
    return "Give Java more heap, as in JAVA_OPTS=-Xmx4g, or raise the memory of the TaskManager or"
        + " JobManager on a cluster";
  }
}
