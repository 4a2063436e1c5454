package dev.bergwatch.connectors.state;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** All the text in a file of state, for tests that look for what must not be there. */
public final class StoredText {
  private StoredText() {}

  /**
   * The bytes, and whatever inflates from any offset. That covers zlib's streams and packed ones.
   */
  public static String of(byte[] bytes) {
    StringBuilder text = new StringBuilder(new String(bytes, ISO_8859_1));
    byte[] inflated = new byte[1 << 20];
    Inflater inflater = new Inflater(true);
    for (int start = 0; start < bytes.length; start++) {
      inflater.reset();
      inflater.setDictionary(Packing.DICTIONARY);
      inflater.setInput(bytes, start, bytes.length - start);
      try {
        text.append(new String(inflated, 0, inflater.inflate(inflated), ISO_8859_1));
      } catch (DataFormatException e) {
        // No stream starts here.
      }
    }
    inflater.end();
    return text.toString();
  }
}
