package dev.bergwatch.cli.command;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.bergwatch.cli.terminal.Terminal;
import dev.bergwatch.model.event.EventJson;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Stream;

/** One command line, run in this process: {@code Invocation.of("history", folder, "--json")}. */
public record Invocation(int exitCode, String out, String err) {

  /** Arguments are passed as their {@code toString}, so paths need no conversion. */
  public static Invocation of(Object... arguments) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    ByteArrayOutputStream err = new ByteArrayOutputStream();
    int exitCode =
        Bergwatch.run(
            new Terminal(out, err, false, false),
            Stream.of(arguments).map(Object::toString).toArray(String[]::new));
    return new Invocation(
        exitCode, out.toString(StandardCharsets.UTF_8), err.toString(StandardCharsets.UTF_8));
  }

  /** Asserts exit code 0. */
  public Invocation succeeded() {
    assertThat(exitCode).as("exit code, with stderr: %s", err).isZero();
    return this;
  }

  public List<String> lines() {
    return out.lines().toList();
  }

  /** Stdout as one JSON value. */
  public JsonNode json() {
    return EventJson.tree(succeeded().out);
  }

  /** Stdout as one JSON value per line. */
  public List<JsonNode> jsonLines() {
    return succeeded().out.lines().map(EventJson::tree).toList();
  }
}
