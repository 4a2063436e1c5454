package dev.bergwatch.cli.command;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.cli.options.JobOptions;
import dev.bergwatch.cli.terminal.JsonList;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.model.event.CommandCompleted;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "inventory",
    description = {
      "Have the running job send a table's files again, for a new mirror.",
      "It returns once the job has stored the request. The files follow in the files topic."
    },
    sortOptions = false,
    footer = "  bergwatch inventory lake.sales.orders --config bergwatch.yaml")
final class InventoryCommand extends Subcommand implements Runnable {
  @Parameters(paramLabel = "TABLE", description = "A watched table, as catalog.namespace.table.")
  private String table;

  @Mixin private JobOptions job;

  @Option(names = "--json", description = "Print the job's answer as JSON.")
  private boolean json;

  @Override
  public void run() {
    CommandCompleted answer = job.ask(sender -> sender.inventory(table));
    terminal.println(json ? JsonList.encode(answer) : Text.safe(answer.detail()));
  }
}
