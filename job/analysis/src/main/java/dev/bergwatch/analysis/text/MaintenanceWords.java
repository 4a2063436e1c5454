package dev.bergwatch.analysis.text;

import dev.bergwatch.model.event.MaintenanceGain;
import dev.bergwatch.model.event.MaintenanceStatement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;

/** Gains and other engines' statements, as the commands, the report and the console put them. */
public final class MaintenanceWords {
  private MaintenanceWords() {}

  /**
   * For example {@code 40 data files → 1, 26.8 KiB → 1.2 KiB}.
   *
   * @param action as events name it
   */
  public static String gain(String action, MaintenanceGain gain) {
    List<String> parts = new ArrayList<>();
    String noun = action.equals("rewrite_manifests") ? "manifest" : "data file";
    addChange(parts, gain.filesBefore(), gain.filesAfter(), noun);
    addChange(parts, gain.deleteFilesBefore(), gain.deleteFilesAfter(), "delete file");
    parts.add(Text.size(gain.bytesBefore()) + " → " + Text.size(gain.bytesAfter()));
    return String.join(", ", parts);
  }

  /** {@code Trino} for {@code trino}. */
  public static String engine(String name) {
    return name.isEmpty()
        ? name
        : name.substring(0, 1).toUpperCase(Locale.ROOT) + name.substring(1);
  }

  /** What to run, in order; nothing if the engine cannot do the work. */
  public static List<String> steps(MaintenanceStatement statement) {
    return Stream.of(statement.setup(), statement.sql()).filter(Objects::nonNull).toList();
  }

  /** The engine's name, with the note or the reason why it has no statement. */
  public static String heading(String engine, MaintenanceStatement statement) {
    if (statement.whyNot() != null) {
      return "Not in " + engine(engine) + ": " + statement.whyNot();
    }
    return engine(engine) + (statement.note() == null ? "" : ": " + statement.note());
  }

  private static void addChange(List<String> parts, long before, long after, String noun) {
    if (before != 0 || after != 0) {
      parts.add(Text.count(before, noun) + " → " + Text.number(after));
    }
  }
}
