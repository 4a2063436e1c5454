package dev.bergwatch.cli.terminal;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** The process's stdout. {@code System.out} would swallow a full disk and a closed pipe alike. */
final class StandardOutput extends OutputStream {
  private final FileOutputStream out = new FileOutputStream(FileDescriptor.out);

  @Override
  public void write(int b) {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      if (isPipe()) {
        throw new PipeClosedException();
      }
      throw CommandFailure.failed(
          "output",
          "Cannot write the output: " + e.getMessage() + ".",
          "Free some space, or send it elsewhere.");
    }
  }

  // The exception's text is in the system's language, so ask the descriptor: a pipe cannot seek.
  private boolean isPipe() {
    try {
      return out.getChannel().position() < 0;
    } catch (IOException e) {
      return true;
    }
  }
}
