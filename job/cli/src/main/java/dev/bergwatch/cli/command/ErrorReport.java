package dev.bergwatch.cli.command;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonInclude.Include;
import dev.bergwatch.analysis.settings.ConfigException;
import dev.bergwatch.analysis.settings.Problem;
import dev.bergwatch.analysis.settings.Spelling;
import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.JsonList;
import dev.bergwatch.cli.terminal.PipeClosedException;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.Secrets;
import dev.bergwatch.connectors.storage.SetupException;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever ended a command into one line on stderr and an exit code. */
record ErrorReport(Terminal terminal, boolean json, boolean verbose) {

  private record Json(
      String error,
      String message,
      String fix,
      @JsonInclude(Include.NON_EMPTY) List<Problem> problems) {}

  int report(Throwable thrown) {
    List<Throwable> causes = Failures.chain(thrown);
    if (causes.stream().anyMatch(PipeClosedException.class::isInstance)) {
      return 0;
    }
    if (verbose) {
      causes.forEach(this::trace);
    }
    for (Throwable cause : causes) {
      if (cause instanceof ConfigException config) {
        return report(config);
      } else if (cause instanceof CommandFailure failure) {
        return print(failure);
      } else if (cause instanceof SetupException setup) {
        String message = Secrets.scrub(String.valueOf(setup.getMessage()));
        return print(CommandFailure.failed("setup", message, setup.fix() + "."));
      } else if (cause instanceof OutOfMemoryError) {
        return print(
            CommandFailure.failed(
                "out_of_memory", "Out of memory.", "Give Java more, as in JAVA_OPTS=-Xmx4g."));
      }
    }
    if (thrown instanceof ParameterException usage) {
      return print(explain(usage));
    }
    return print(
        CommandFailure.failed(
            "failed", Failures.describe(thrown), verbose ? "" : "Add --verbose for details."));
  }

  private int report(ConfigException config) {
    if (json) {
      String message = String.join(" ", config.lines());
      String fix = "Correct the configuration file.";
      terminal.error(JsonList.encode(new Json("configuration", message, fix, config.problems())));
    } else {
      config.lines().forEach(terminal::error);
    }
    return 2;
  }

  private int print(CommandFailure failure) {
    String cause = String.valueOf(failure.getMessage()).strip();
    String message = cause.matches("(?s).*[.?!]") ? cause : cause + ".";
    terminal.error(
        json
            ? JsonList.encode(new Json(failure.error(), message, failure.fix(), List.of()))
            : ("bergwatch: " + message + " " + failure.fix()).strip());
    return failure.exitCode();
  }

  private static CommandFailure explain(ParameterException usage) {
    CommandSpec command = usage.getCommandLine().getCommandSpec();
    String fix = "See " + command.qualifiedName() + " --help.";
    if (usage instanceof UnmatchedArgumentException unmatched
        && !unmatched.getUnmatched().isEmpty()) {
      String typed = unmatched.getUnmatched().get(0);
      boolean option = unmatched.isUnknownOption();
      Set<String> names = option ? command.optionsMap().keySet() : command.subcommands().keySet();
      String what =
          option
              ? "Unknown option "
              : names.isEmpty() ? "Unexpected argument " : "Unknown command ";
      return CommandFailure.usage(what + typed + ".", Spelling.didYouMean(typed, names, fix));
    }
    return CommandFailure.usage(
        String.valueOf(usage.getMessage()).replaceFirst("^Error: ", ""), fix);
  }

  // Frames only: a library's message may quote a credential, and Failures scrubs the one we show.
  private void trace(Throwable cause) {
    terminal.error(cause.getClass().getName());
    Stream.of(cause.getStackTrace()).forEach(frame -> terminal.error("    at " + frame));
  }
}
