package dev.bergwatch.job.benchmarks;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Starts bergwatch and the baselines as processes, and times them. */
final class Launch {
  /** The last line of the shell's {@code times}: user and system time of its children. */
  private static final Pattern CHILD_TIMES =
      Pattern.compile("(\\d+)m([\\d.]+)s (\\d+)m([\\d.]+)s$");

  private Launch() {}

  /** A whole process whose output was piped to {@code wc}, and its own processor time. */
  record Timed(double seconds, long lines, long bytes, double cpuSeconds) {}

  /** The launcher, or what BERGWATCH names. JAVA_OPTS is passed on, for a profiler. */
  static ProcessBuilder bergwatch(String javaOptions, String... arguments) {
    String launcher =
        System.getenv().getOrDefault("BERGWATCH", Bench.CHECKOUT.resolve("bergwatch").toString());
    ProcessBuilder process = process(List.of(launcher), arguments);
    process.environment().merge("JAVA_OPTS", javaOptions, (given, ours) -> ours + " " + given);
    return process;
  }

  static ProcessBuilder baseline(String javaOption, String... arguments) {
    return process(
        List.of(
            jdkTool("java"),
            javaOption,
            "-Dorg.slf4j.simpleLogger.defaultLogLevel=off",
            "-cp",
            System.getProperty("java.class.path"),
            Baselines.class.getName()),
        arguments);
  }

  static String jdkTool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  static Timed piped(ProcessBuilder command) throws IOException, InterruptedException {
    long start = System.nanoTime();
    List<String> words =
        new ArrayList<>(
            List.of(
                "bash", "-c", "set -o pipefail; { (\"$@\" && times >&3) | wc -lc; } 3>&1", "-"));
    words.addAll(command.command());
    String report = output(command.command(words).start()).strip();
    double seconds = Bench.secondsSince(start);
    int last = report.lastIndexOf('\n');
    String[] counts = report.substring(last).strip().split("\\s+", -1);
    return new Timed(
        seconds,
        Long.parseLong(counts[0]),
        Long.parseLong(counts[1]),
        childSeconds(report.substring(0, last)));
  }

  private static double childSeconds(String report) {
    Matcher times = CHILD_TIMES.matcher(report.replace(',', '.'));
    if (!times.find()) {
      throw new IllegalStateException("The shell printed no times: " + report);
    }
    return 60.0 * (Long.parseLong(times.group(1)) + Long.parseLong(times.group(3)))
        + Double.parseDouble(times.group(2))
        + Double.parseDouble(times.group(4));
  }

  static String output(Process process) throws IOException, InterruptedException {
    String text = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
    Bench.expect("as the exit code", 0, process.waitFor());
    return text;
  }

  static ProcessBuilder process(List<String> program, String... arguments) {
    ProcessBuilder process =
        new ProcessBuilder(Stream.concat(program.stream(), Stream.of(arguments)).toList())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    // Whatever the shell holds, no benchmark may reach a real account.
    process.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
    process
        .environment()
        .putAll(
            Map.of(
                "AWS_EC2_METADATA_DISABLED", "true",
                "AWS_REGION", "us-east-1",
                "AWS_ACCESS_KEY_ID", "benchmark",
                "AWS_SECRET_ACCESS_KEY", "benchmark"));
    return process;
  }
}
