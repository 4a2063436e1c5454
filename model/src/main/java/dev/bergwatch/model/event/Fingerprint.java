package dev.bergwatch.model.event;

import dev.bergwatch.model.Internal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** 128 bits of a SHA-256 over a list of values. Ids are made of these, so it must never change. */
@Internal
public record Fingerprint(long high, long low) {

  /** Each part counts by its text and its length, so no two lists share their input. */
  public static Fingerprint of(@Nullable Object... parts) {
    MessageDigest sha = sha256();
    for (Object part : parts) {
      byte[] text = part == null ? new byte[0] : part.toString().getBytes(StandardCharsets.UTF_8);
      sha.update(
          ByteBuffer.allocate(Integer.BYTES).putInt(part == null ? -1 : text.length).array());
      sha.update(text);
    }
    ByteBuffer hash = ByteBuffer.wrap(sha.digest());
    return new Fingerprint(hash.getLong(), hash.getLong());
  }

  /** The reverse of {@link #toString}. */
  static Fingerprint parse(String hex) {
    return new Fingerprint(
        HexFormat.fromHexDigitsToLong(hex, 0, 16), HexFormat.fromHexDigitsToLong(hex, 16, 32));
  }

  /** The fingerprint of the n-th item of what this one stands for, without hashing again. */
  public Fingerprint item(long position) {
    return new Fingerprint(high, low + position);
  }

  /** 32 lower-case hex digits. */
  @Override
  public String toString() {
    return HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
  }

  private static MessageDigest sha256() {
    try {
      return MessageDigest.getInstance("SHA-256");
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every Java runtime has SHA-256", e);
    }
  }
}
