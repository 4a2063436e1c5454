package dev.bergwatch.console;

import java.nio.file.Path;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a console of its own. */
public abstract class ConsoleFixture {
  @TempDir protected Path folder;
  protected TestConsole console;

  @BeforeEach
  void startConsole() {
    console = new TestConsole(folder);
  }

  @AfterEach
  void stopConsole() {
    console.close();
  }
}
