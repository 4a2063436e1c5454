package dev.bergwatch.cli.command;

import dev.bergwatch.analysis.settings.Values;
import dev.bergwatch.cli.demo.DemoCommand;
import dev.bergwatch.cli.inspect.DiffCommand;
import dev.bergwatch.cli.inspect.HistoryCommand;
import dev.bergwatch.cli.inspect.InspectCommand;
import dev.bergwatch.cli.report.ReportCommand;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.connectors.tail.Start;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.lang.reflect.Constructor;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/**
 * The root command. A subcommand takes the {@link Terminal} in its constructor, inherits {@code
 * --help} and {@code --verbose}, and fails by throwing {@link CommandFailure}.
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
  private static final List<String> COMMANDS =
      List.of(
          "demo",
          "check",
          "run",
          "status",
          "tail",
          "replay",
          "history",
          "diff",
          "inspect",
          "health",
          "report",
          "completion");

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
    Logging.configure(arguments.contains("--verbose"), commandIn(arguments).equals("run"));
    System.exit(run(Terminal.system(System.getenv()), args));
  }

  /** Runs one command line and returns its exit code. */
  public static int run(Terminal terminal, String... args) {
    List<String> arguments = List.of(args);
    try {
      try {
        return execute(terminal, withHelpAsOption(arguments));
      } finally {
        terminal.endProgress();
        terminal.flush();
      }
    } catch (RuntimeException | LinkageError | VirtualMachineError e) {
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

  private static int execute(Terminal terminal, List<String> arguments) {
    CommandLine line = new CommandLine(new Bergwatch(), new Factory(terminal));
    // Describing a command loads its classes, so one that is named is the only one described.
    String named = commandIn(arguments);
    boolean alone =
        COMMANDS.contains(named) && !named.equals("completion") && arguments.get(0).equals(named);
    (alone ? List.of(named) : COMMANDS).forEach(name -> line.addSubcommand(name, command(name)));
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

  private static Class<?> command(String name) {
    return switch (name) {
      case "demo" -> DemoCommand.class;
      case "run" -> RunCommand.class;
      case "check" -> CheckCommand.class;
      case "status" -> StatusCommand.class;
      case "tail" -> TailCommand.class;
      case "replay" -> ReplayCommand.class;
      case "history" -> HistoryCommand.class;
      case "diff" -> DiffCommand.class;
      case "inspect" -> InspectCommand.class;
      case "health" -> HealthCommand.class;
      case "report" -> ReportCommand.class;
      case "completion" -> CompletionCommand.class;
      default -> throw new IllegalArgumentException(name);
    };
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

  /** Hands the terminal to each command or mixin whose constructor asks for it. */
  private record Factory(Terminal terminal) implements CommandLine.IFactory {
    @Override
    public <K> K create(Class<K> type) throws Exception {
      for (Constructor<?> constructor : type.getDeclaredConstructors()) {
        if (List.of(constructor.getParameterTypes()).equals(List.of(Terminal.class))) {
          constructor.setAccessible(true);
          return type.cast(constructor.newInstance(terminal));
        }
      }
      return CommandLine.defaultFactory().create(type);
    }
  }
}
