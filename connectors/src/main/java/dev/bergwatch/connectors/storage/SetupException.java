package dev.bergwatch.connectors.storage;

import org.jspecify.annotations.Nullable;

/** Something that a person must put right. The message is the cause; {@link #fix()} the way out. */
public final class SetupException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String fix;

  public SetupException(String cause, String fix) {
    this(cause, fix, null);
  }

  public SetupException(String cause, String fix, @Nullable Throwable source) {
    super(cause, source);
    this.fix = fix;
  }

  public String fix() {
    return fix;
  }
}
