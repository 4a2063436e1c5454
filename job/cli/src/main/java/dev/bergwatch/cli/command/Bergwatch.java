package dev.bergwatch.cli.command;

import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.cli.demo.DemoCommand;
import dev.bergwatch.cli.inspect.DiffCommand;
import dev.bergwatch.cli.inspect.HistoryCommand;
import dev.bergwatch.cli.inspect.InspectCommand;
import dev.bergwatch.cli.inspect.LineageCommand;
import dev.bergwatch.cli.report.LakeCommand;
import dev.bergwatch.cli.report.ReportCommand;
import dev.bergwatch.cli.terminal.Subcommand;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.connectors.tail.Start;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.iceberg.io.CloseableGroup;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/**
 * The root command. A {@link Subcommand} inherits {@code --help} and {@code --verbose}, and fails
 * by throwing {@link CommandFailure}.
 */
@Command(
    name = "bergwatch",
    description = "Change data capture for Apache Iceberg's metadata.",
    synopsisSubcommandLabel = "COMMAND",
    footerHeading = "%nExamples:%n",
    footer = {
      "  bergwatch demo",
      "  bergwatch history warehouse/sales/orders",
      "  bergwatch check --config bergwatch.yaml",
      "  bergwatch run --config bergwatch.yaml",
      "",
      "Each command has its own --help. Exit codes: 0 done, 1 failed, 2 bad usage."
    })
public final class Bergwatch {
  private static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          CheckCommand.class,
          TestAlertCommand.class,
          RunCommand.class,
          ConsoleCommand.class,
          StatusCommand.class,
          TailCommand.class,
          SilenceCommand.class,
          InventoryCommand.class,
          ReplayCommand.class,
          HistoryCommand.class,
          DiffCommand.class,
          LineageCommand.class,
          InspectCommand.class,
          HealthCommand.class,
          LakeCommand.class,
          ReportCommand.class,
          CompletionCommand.class);

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      scope = ScopeType.INHERIT,
      description = "Show this help.")
  boolean help;

  @Option(
      names = "--verbose",
      scope = ScopeType.INHERIT,
      description = "Log in detail, libraries too, on stderr.")
  boolean verbose;

  @Option(
      names = {"-V", "--version"},
      versionHelp = true,
      description = "Print the version.")
  boolean version;

  private Bergwatch() {}

  public static void main(String[] args) {
    List<String> arguments = List.of(args);
    Logging.configure(
        arguments.contains("--verbose"), List.of("run", "console").contains(commandIn(arguments)));
    System.exit(run(Terminal.system(System.getenv()), args));
  }

  /** Runs one command line and returns its exit code. */
  public static int run(Terminal terminal, String... args) {
    List<String> arguments = List.of(args);
    try {
      try (CloseableGroup opened = new CloseableGroup()) {
        return execute(terminal, new Factory(terminal, opened), withHelpAsOption(arguments));
      } finally {
        terminal.endProgress();
        terminal.flush();
      }
    } catch (IOException | RuntimeException | LinkageError | VirtualMachineError e) {
      Throwable cause =
          e instanceof CommandLine.ExecutionException && e.getCause() != null ? e.getCause() : e;
      return new ErrorReport(
              terminal, arguments.contains("--json"), arguments.contains("--verbose"))
          .report(cause);
    }
  }

  /** The release, as the jar's manifest names it. */
  public static String version() {
    return Objects.requireNonNullElse(
        Bergwatch.class.getPackage().getImplementationVersion(), "unpackaged");
  }

  private static int execute(Terminal terminal, Factory factory, List<String> arguments) {
    CommandLine line = new CommandLine(new Bergwatch(), factory);
    // Describing a command loads the classes it uses, so a named one is the only one described.
    List<Class<?>> named =
        COMMANDS.stream()
            .filter(type -> type != CompletionCommand.class)
            .filter(type -> type.getAnnotation(Command.class).name().equals(arguments.get(0)))
            .toList();
    (named.isEmpty() ? COMMANDS : named).forEach(line::addSubcommand);
    line.getCommandSpec().version("bergwatch " + version());
    PrintWriter out =
        new PrintWriter(new OutputStreamWriter(terminal.out(), StandardCharsets.UTF_8));
    line.setOut(out)
        .setColorScheme(
            CommandLine.Help.defaultColorScheme(terminal.coloured() ? Ansi.ON : Ansi.OFF))
        .setExpandAtFiles(false)
        .setCaseInsensitiveEnumValuesAllowed(true)
        .registerConverter(Duration.class, converter(Values::duration))
        .registerConverter(Instant.class, converter(Values::time))
        .registerConverter(Start.class, converter(Values::start));
    int exitCode =
        new CommandLine.RunLast().execute(line.parseArgs(arguments.toArray(String[]::new)));
    out.flush();
    return exitCode;
  }

  /** No argument at all, or {@code help COMMAND}, asks for help too. */
  private static List<String> withHelpAsOption(List<String> arguments) {
    return arguments.isEmpty() || arguments.get(0).equals("help")
        ? Stream.concat(arguments.stream().skip(1), Stream.of("--help")).toList()
        : arguments;
  }

  private static String commandIn(List<String> arguments) {
    return arguments.stream().filter(argument -> !argument.startsWith("-")).findFirst().orElse("");
  }

  private static <T> ITypeConverter<T> converter(Function<String, T> parser) {
    return text -> {
      try {
        return parser.apply(text);
      } catch (IllegalArgumentException e) {
        throw new TypeConversionException(e.getMessage());
      }
    };
  }

  /** Hands each command the terminal, and notes the options that must be closed after it. */
  private record Factory(Terminal terminal, CloseableGroup opened) implements CommandLine.IFactory {
    @Override
    public <K> K create(Class<K> type) throws Exception {
      K created = CommandLine.defaultFactory().create(type);
      if (created instanceof Subcommand command) {
        command.printTo(terminal);
      } else if (created instanceof AutoCloseable options) {
        opened.addCloseable(options);
      }
      return created;
    }
  }
}
