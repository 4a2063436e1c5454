package dev.bergwatch.cli.options;

import dev.bergwatch.analysis.settings.Spelling;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.connectors.catalog.CatalogClient;
import dev.bergwatch.connectors.catalog.ConfiguredCatalog;
import dev.bergwatch.connectors.catalog.TableFolder;
import dev.bergwatch.connectors.catalog.TableHead;
import dev.bergwatch.connectors.catalog.TableName;
import dev.bergwatch.connectors.catalog.ViewHead;
import dev.bergwatch.connectors.storage.LostFileException;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.policy.Masking;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code TABLE [--config FILE]} of a command. It stays open while the command runs. */
public final class TableArgument implements AutoCloseable {
  @Parameters(
      index = "0",
      paramLabel = "TABLE",
      description =
          "A table's folder or metadata file (path or URI), or catalog.namespace.table with --config.")
  private String text;

  @Option(
      names = {"-c", "--config"},
      paramLabel = "FILE",
      description = "The configuration, for its catalogs and its masking.")
  private @Nullable Path file;

  private @Nullable Config config;
  private @Nullable CatalogClient client;

  /** For a command that takes the table in an option. */
  public static TableArgument of(String text, Config config) {
    TableArgument argument = new TableArgument();
    argument.text = text;
    argument.config = config;
    return argument;
  }

  /** The argument as it was typed. */
  public String text() {
    return text;
  }

  /** The defaults, if no file was given. */
  public Config config() {
    if (config == null) {
      config = file == null ? Config.parse("") : Config.loadPart(file);
    }
    return config;
  }

  public Masking masking() {
    return config().masking();
  }

  /** Whether it is a pattern, rather than one table. A path that exists comes first. */
  public boolean isGlob() {
    return text.matches("(?s).*[*?].*") && !text.contains("://") && !new File(text).exists();
  }

  /** Reads the table's newest version. */
  public TableHead open() {
    if (text.isBlank()) {
      throw CommandFailure.usage(
          "TABLE is empty.", "Give a table's folder, its metadata file, or its name.");
    }
    Map<String, Map<String, String>> catalogs = config().catalogs();
    int dot = text.indexOf('.');
    boolean slash = text.contains("/");
    // A name may hold a slash, but a path that exists comes first.
    if (dot > 0 && !(slash && new File(text).exists())) {
      String catalog = text.substring(0, dot);
      Map<String, String> properties = catalogs.get(catalog);
      if (properties != null) {
        return load(new ConfiguredCatalog(catalog, properties), text.substring(dot + 1));
      }
      if (!slash && !catalogs.isEmpty() && !text.endsWith(".json") && !new File(text).exists()) {
        throw CommandFailure.usage(
            "TABLE is catalog.namespace.table, and the configuration has no catalog "
                + catalog
                + ".",
            Spelling.advice(catalog, catalogs.keySet()));
      }
    }
    return TableFolder.open(text);
  }

  /** For a command that takes a view too. It is looked for only if there is no such table. */
  public void open(Consumer<TableHead> ifTable, Consumer<ViewHead> ifView) {
    TableHead head;
    try {
      head = open();
    } catch (CommandFailure | LostFileException noTable) {
      ifView.accept(findView().orElseThrow(() -> noTable));
      return;
    }
    ifTable.accept(head);
  }

  @Override
  public void close() {
    if (client != null) {
      client.close();
      client = null;
    }
  }

  private TableHead load(ConfiguredCatalog catalog, String subject) {
    close();
    CatalogClient opened = CatalogClient.open(catalog.name(), catalog);
    client = opened;
    return opened.resolve(subject, null).orElseThrow(() -> notFound(opened));
  }

  private Optional<ViewHead> findView() {
    if (client == null) {
      return TableFolder.openView(text);
    }
    TableName name = TableName.parse(client.name(), text.substring(client.name().length() + 1));
    try {
      return name.parts().contains("")
          ? Optional.empty()
          : client.findView(name).map(view -> new ViewHead(name, view));
    } catch (ForbiddenException mayReadTablesOnly) {
      return Optional.empty();
    }
  }

  private CommandFailure notFound(CatalogClient catalog) {
    if (findView().isPresent()) {
      return CommandFailure.notFound(
          text + " is a view, not a table.", "history, replay and lineage take views.");
    }
    List<String> listed =
        catalog.list(text::startsWith).tables().stream().map(TableName::key).sorted().toList();
    return CommandFailure.notFound(
        "There is no table " + text + ".",
        Spelling.didYouMean(text, listed, "bergwatch check lists the watched tables."));
  }
}
