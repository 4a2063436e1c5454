package dev.bergwatch.connectors.parquet;

import org.jspecify.annotations.Nullable;

/** The bytes arrived but cannot be understood, so trying again would not help. */
public final class UnreadableParquetException extends RuntimeException {
  static final String ENCRYPTED = "encrypted";
  static final String TOO_LARGE = "too_large";

  private static final long serialVersionUID = 1;

  private final String code;
  private final String reason;

  UnreadableParquetException(String code, String reason) {
    this(code, reason, null);
  }

  UnreadableParquetException(String code, String reason, @Nullable Throwable cause) {
    super(reason, cause);
    this.code = code;
    this.reason = reason;
  }

  /** False when the file may well be sound: it needs a key, or is more than we read at once. */
  public boolean provesDamage() {
    return !code.equals(ENCRYPTED) && !code.equals(TOO_LARGE);
  }

  public ParquetFault fault() {
    return ParquetFault.inFile(code, reason);
  }

  ParquetFault faultIn(Chunk chunk) {
    return ParquetFault.in(chunk, code, reason);
  }
}
