package dev.bergwatch.analysis.lineage;

import dev.bergwatch.analysis.settings.Section;
import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the user wants a catalog's tables named. Names are templates for {@link
 * DatasetName#forTable}.
 *
 * @param dataset null for the name that Spark gives
 * @param symlinks null for the one that Spark gives
 */
record Naming(@Nullable DatasetName dataset, @Nullable List<DatasetName> symlinks)
    implements Serializable {
  static final Naming LIKE_SPARK = new Naming(null, null);

  static Naming read(Section section) {
    Section dataset = section.section("dataset");
    List<DatasetName> symlinks =
        section.sections("symlinks").stream().map(Naming::template).toList();
    return new Naming(
        dataset.present() ? template(dataset) : null, section.has("symlinks") ? symlinks : null);
  }

  static String notBlank(String text) {
    if (text.isBlank()) {
      throw new IllegalArgumentException("expected a name");
    }
    return text;
  }

  private static DatasetName template(Section section) {
    String namespace = section.required("namespace", Naming::notBlank, "");
    String name = section.text("name", "{table}");
    if (!name.contains("{table}") && !name.contains("{table-path}")) {
      section.problem(
          "name", "all tables would share this name. Put {table} or {table-path} in it.");
    }
    return new DatasetName(namespace, name);
  }
}
