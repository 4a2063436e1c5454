package dev.bergwatch.connectors.parquet;

/** A run of bytes in a file. */
public record ByteRange(long offset, long length) {

  /** The offset of the first byte after it. */
  public long end() {
    return offset + length;
  }

  boolean contains(ByteRange other) {
    return other.length >= 0 && other.offset >= offset && other.length <= end() - other.offset;
  }

  @Override
  public String toString() {
    return offset + ".." + end();
  }
}
