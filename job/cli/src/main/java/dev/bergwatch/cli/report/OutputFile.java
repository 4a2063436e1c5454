package dev.bergwatch.cli.report;

import dev.bergwatch.cli.terminal.CommandFailure;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.connectors.storage.Failures;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;

/** Where a page goes: a file, or stdout for {@code -}. */
record OutputFile(Path path) {
  /** Refuses a bad place before the work, which can take minutes. */
  OutputFile {
    Path folder = path.toAbsolutePath().getParent();
    if (folder == null || !Files.isDirectory(folder) || Files.isDirectory(path)) {
      throw CommandFailure.usage(
          "Cannot write " + path + ".", "Give -o a file in a folder that exists.");
    }
    if (String.valueOf(path.getFileName()).matches(".*\\.(parquet|avro|metadata\\.json)")) {
      throw CommandFailure.usage(
          path + " is named like one of a table's own files.",
          "Give -o a name such as report.html.");
    }
  }

  void write(HtmlPage page, Terminal terminal) {
    String html = page.render(Instant.now());
    if (path.toString().equals("-")) {
      terminal.println(html.strip());
      return;
    }
    try {
      Files.write(path, html.getBytes(StandardCharsets.UTF_8));
    } catch (IOException e) {
      throw CommandFailure.failed(
          "not_written",
          "Cannot write %s: %s.".formatted(path, Failures.describe(e)),
          "Give -o another place.");
    }
    terminal.note("Wrote " + path + ".");
  }
}
