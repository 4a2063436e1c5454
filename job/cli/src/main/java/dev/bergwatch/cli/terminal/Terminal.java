package dev.bergwatch.cli.terminal;

import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.job.pipeline.LineOutput;
import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Where a command writes: results to stdout, all else to stderr, both in UTF-8. Any thread may
 * write.
 *
 * <p>Stdout is buffered until the command ends; call {@link #flush} before waiting for something.
 */
public final class Terminal implements LineOutput {
  /** What a pipe holds. */
  private static final int BUFFER_BYTES = 64 << 10;

  private static final String ERASE_LINE = "\r\u001b[K";
  private static final int PROGRESS_WIDTH = 78;
  private static final Duration PROGRESS_DELAY = Duration.ofSeconds(1);

  private final OutputStream out;
  private final PrintStream err;
  private final boolean coloured;
  private final boolean outIsScreen;
  private final boolean redraws;
  private boolean progressBegun;
  private long nextProgressNanos;
  private boolean progressShown;

  /** The few looks that text can have. */
  public enum Style {
    PLAIN(0),
    BOLD(1),
    DIM(2),
    RED(31),
    GREEN(32),
    YELLOW(33),
    BLUE(34),
    MAGENTA(35),
    CYAN(36);

    private final int code;

    Style(int code) {
      this.code = code;
    }

    /** The text as a table's cell in this style. */
    public Styled of(String text) {
      return new Styled(this, text);
    }
  }

  /** Text with a look of its own. */
  public record Styled(Style style, String text) {}

  /**
   * A terminal over any streams.
   *
   * @param redraws whether stderr is a screen, on which a line can be overwritten
   */
  public Terminal(OutputStream out, OutputStream err, boolean coloured, boolean redraws) {
    this(out, err, coloured, coloured, redraws);
  }

  private Terminal(
      OutputStream out, OutputStream err, boolean coloured, boolean outIsScreen, boolean redraws) {
    this.outIsScreen = outIsScreen;
    this.out = new BufferedOutputStream(out, BUFFER_BYTES);
    this.err = new PrintStream(err, true, StandardCharsets.UTF_8);
    this.coloured = coloured;
    this.redraws = redraws;
  }

  /** Java 17 cannot tell which stream is a screen, so the launcher says it in a property. */
  public static Terminal system(Map<String, String> environment) {
    String screens = System.getProperty("bergwatch.tty", "");
    boolean dumb = "dumb".equals(environment.get("TERM"));
    boolean coloured =
        environment.getOrDefault("NO_COLOR", "").isEmpty()
            && ((screens.contains("out") && !dumb)
                || !environment.getOrDefault("FORCE_COLOR", "").isEmpty());
    return new Terminal(
        new StandardOutput(),
        new FileOutputStream(FileDescriptor.err),
        coloured,
        screens.contains("out"),
        screens.contains("err") && !dumb);
  }

  /**
   * A line of the result, as it is. Others' text must have been through {@link #paint} or {@link
   * Text#safe}.
   */
  public void println(String line) {
    println(line.getBytes(StandardCharsets.UTF_8));
  }

  /** A line that is already encoded, such as an event's JSON. */
  @Override
  public synchronized void println(byte[] line) {
    try {
      if (progressShown) {
        endProgress();
      }
      out.write(line);
      out.write('\n');
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** A line of compact JSON: byte for byte into a file or a pipe, made safe for a screen. */
  public void printJson(byte[] json) {
    if (outIsScreen) {
      println(Text.safe(new String(json, StandardCharsets.UTF_8)));
    } else {
      println(json);
    }
  }

  /** Stdout as bytes, for one thread at a time. Do not close it. */
  public OutputStream out() {
    endProgress();
    return out;
  }

  @Override
  public synchronized void flush() {
    try {
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The text made {@linkplain Text#safe safe}, in the style if stdout takes colour. */
  public String paint(Style style, String text) {
    String safe = Text.safe(text);
    return coloured && style != Style.PLAIN && !safe.isEmpty()
        ? "\u001b[" + style.code + "m" + safe + "\u001b[0m"
        : safe;
  }

  /** A line on stderr, made safe, after the results so far. */
  public synchronized void note(String line) {
    flush();
    error(line);
  }

  public void warn(String line) {
    note("Warning: " + line);
  }

  /**
   * Says on stderr how far long work has come. Call it as often as is convenient: it is silent for
   * a second after the first call, then redraws five times a second on a screen and every 5 s
   * elsewhere.
   */
  public synchronized void progress(Supplier<String> status) {
    long now = System.nanoTime();
    if (!progressBegun) {
      progressBegun = true;
      nextProgressNanos = now + PROGRESS_DELAY.toNanos();
    }
    if (now - nextProgressNanos < 0) {
      return;
    }
    nextProgressNanos = now + TimeUnit.MILLISECONDS.toNanos(redraws ? 200 : 5_000);
    if (redraws) {
      err.print(ERASE_LINE + Text.shorten(Text.safe(status.get()), PROGRESS_WIDTH));
      err.flush();
      progressShown = true;
    } else {
      error(status.get());
    }
  }

  /** As {@link #note}, without touching stdout, which may be what failed. */
  public synchronized void error(String line) {
    endProgress();
    err.println(Text.safe(line));
  }

  public synchronized void endProgress() {
    if (progressShown) {
      err.print(ERASE_LINE);
      err.flush();
      progressShown = false;
    }
  }

  public boolean coloured() {
    return coloured;
  }
}
