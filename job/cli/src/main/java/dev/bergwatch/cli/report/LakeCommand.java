package dev.bergwatch.cli.report;

import com.google.common.collect.Iterables;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.ConfigOption;
import dev.bergwatch.cli.options.ListOptions;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.JsonList;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.cli.terminal.Terminal.Style;
import dev.bergwatch.cli.terminal.Terminal.Styled;
import dev.bergwatch.cli.terminal.TextTable;
import dev.bergwatch.job.config.Config;
import dev.bergwatch.model.policy.Glob;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "lake",
    description = {
      "List the watched tables, worst first: size, last commit, broken policies and maintenance.",
      "It reads the tables themselves, and needs no job and no Kafka."
    },
    footer = {
      "  bergwatch lake --config bergwatch.yaml",
      "  bergwatch lake 'lake.sales.*' --config bergwatch.yaml --json",
      "  bergwatch lake --config bergwatch.yaml -o lake.html",
      "",
      "Exits with 1 if a table could not be read or a namespace listed; the others are still shown."
    })
public final class LakeCommand extends Subcommand implements Callable<Integer> {
  private static final int DEFAULT_LIMIT = 50;

  @Parameters(
      arity = "0..1",
      paramLabel = "GLOB",
      description = "Over catalog.namespace.table. Default: every watched table.")
  private String glob = "*";

  @Mixin private ConfigOption file;
  @Mixin private ListOptions list;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Write an HTML page in place of the list; - is stdout.")
  private @Nullable Path output;

  @Override
  public Integer call() {
    if (output != null && list.json()) {
      throw CommandFailure.usage("-o writes HTML, and --json prints JSON.", "Give one of them.");
    }
    int limit = list.limit(list.json() || output != null ? 0 : DEFAULT_LIMIT);
    OutputFile page = output == null ? null : new OutputFile(output);
    LakeOverview lake =
        LakeOverview.read(
            new Glob(glob.strip()), Config.loadPart(file.path()), Instant.now(), terminal);
    if (page != null) {
      page.write(new LakeReport(lake).build(limit), terminal);
    } else if (list.json()) {
      new JsonList(terminal, "lake", limit)
          .addAll(lake.tables())
          .field("warnings", lake.warnings())
          .finish();
    } else {
      print(lake, limit);
    }
    lake.warnings().forEach(terminal::warn);
    return lake.warnings().isEmpty() && lake.unreadable() == 0 ? 0 : 1;
  }

  private void print(LakeOverview lake, int limit) {
    TextTable rows = new TextTable();
    for (TableOverview table : Iterables.limit(lake.tables(), limit)) {
      Long lastCommitMs = table.lastCommitMs();
      List<Styled> problems = table.problems().stream().map(LakeCommand::styled).toList();
      rows.newRow()
          .left("TABLE", table.table())
          .size("SIZE", table.size().bytes())
          .number("FILES", table.size().dataFiles())
          .left("LAST COMMIT (UTC)", lastCommitMs == null ? null : Text.time(lastCommitMs))
          .left("PROBLEMS", Iterables.getFirst(problems, Style.DIM.of("none")));
      problems.stream().skip(1).forEach(problem -> rows.row("", "", "", "", problem));
    }
    rows.print(terminal);
    terminal.println("");
    terminal.println(
        "%s, %s: %s unreadable, %s breaking a policy, %s in need of maintenance."
            .formatted(
                Text.count(lake.tables().size(), "table"),
                Text.size(lake.bytes()),
                Text.number(lake.unreadable()),
                Text.number(lake.breakingPolicies()),
                Text.number(lake.needingMaintenance())));
    list.noteTruncation(terminal, limit, lake.tables().size());
  }

  private static Styled styled(TableOverview.Problem problem) {
    return (problem.grave() ? Style.RED : Style.YELLOW).of(problem.kind() + ": " + problem.text());
  }
}
