package dev.bergwatch.connectors.state;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.UUID;

/**
 * A text in a packed value: its UTF-8, in which a mark stands for each id that went to the noise.
 * The marks are bytes that UTF-8 never uses. Only spellings that come back the same are taken out.
 */
final class PackedText {
  private static final byte END = (byte) 0xff;
  private static final byte SIXTEEN_HEX_DIGITS = (byte) 0xfe;
  private static final byte NEW_UUID = (byte) 0xfd;

  /** The last sixteen bytes of the noise again. */
  private static final byte SAME_UUID = (byte) 0xfc;

  private static final byte NEW_DECIMAL = (byte) 0xfb;

  /** The last eight bytes of the noise again. */
  private static final byte SAME_DECIMAL = (byte) 0xfa;

  private static final String UUID_FORM = "xxxxxxxx-xxxx-xxxx-xxxx-xxxxxxxxxxxx";
  private static final String LARGEST_DECIMAL = Long.toString(Long.MAX_VALUE);

  /** A snapshot id is seldom shorter, and a time or a size never as long. */
  private static final int MIN_DECIMAL_DIGITS = 17;

  private PackedText() {}

  static void write(String text, ByteArrayOutputStream words, NoiseWriter noise) {
    int copied = 0;
    int at = 0;
    while (at < text.length()) {
      int run = hexDigitsAt(text, at);
      boolean uuid = run == 8 && isUuidAt(text, at);
      if (!uuid && run < 16) {
        at += run + 1;
        continue;
      }
      words.writeBytes(text.substring(copied, at).getBytes(StandardCharsets.UTF_8));
      if (uuid) {
        UUID id = UUID.fromString(text.substring(at, at + UUID_FORM.length()));
        boolean added =
            noise.addUnlessLast(id.getMostSignificantBits(), id.getLeastSignificantBits());
        words.write(added ? NEW_UUID : SAME_UUID);
        at += UUID_FORM.length();
      } else if (isDecimal(text.substring(at, at + run))) {
        boolean added = noise.addUnlessLast(Long.parseLong(text, at, at + run, 10));
        words.write(added ? NEW_DECIMAL : SAME_DECIMAL);
        at += run;
      } else {
        for (; run >= 16; run -= 16, at += 16) {
          noise.add(HexFormat.fromHexDigitsToLong(text, at, at + 16));
          words.write(SIXTEEN_HEX_DIGITS);
        }
      }
      copied = at;
    }
    words.writeBytes(text.substring(copied).getBytes(StandardCharsets.UTF_8));
    words.write(END);
  }

  static String read(ByteBuffer words, ByteBuffer noise) {
    StringBuilder text = new StringBuilder();
    while (true) {
      int start = words.position();
      byte mark = words.get();
      while (mark < SAME_DECIMAL || mark > END) {
        mark = words.get();
      }
      int length = words.position() - 1 - start;
      text.append(
          new String(words.array(), words.arrayOffset() + start, length, StandardCharsets.UTF_8));
      int at = noise.position();
      switch (mark) {
        case SIXTEEN_HEX_DIGITS -> text.append(HexFormat.of().toHexDigits(noise.getLong()));
        case NEW_UUID -> text.append(new UUID(noise.getLong(), noise.getLong()));
        case SAME_UUID -> text.append(new UUID(noise.getLong(at - 16), noise.getLong(at - 8)));
        case NEW_DECIMAL -> text.append(noise.getLong());
        case SAME_DECIMAL -> text.append(noise.getLong(at - 8));
        default -> {
          return text.toString();
        }
      }
    }
  }

  private static int hexDigitsAt(String text, int start) {
    int end = start;
    while (end < text.length() && isHexDigit(text.charAt(end))) {
      end++;
    }
    return end - start;
  }

  private static boolean isUuidAt(String text, int start) {
    if (text.length() - start < UUID_FORM.length()) {
      return false;
    }
    for (int i = 0; i < UUID_FORM.length(); i++) {
      char next = text.charAt(start + i);
      if (UUID_FORM.charAt(i) == '-' ? next != '-' : !isHexDigit(next)) {
        return false;
      }
    }
    return true;
  }

  private static boolean isDecimal(String hexDigits) {
    int spare = LARGEST_DECIMAL.length() - hexDigits.length();
    return hexDigits.length() >= MIN_DECIMAL_DIGITS
        && (spare > 0 || (spare == 0 && hexDigits.compareTo(LARGEST_DECIMAL) <= 0))
        && hexDigits.charAt(0) != '0'
        && hexDigits.chars().allMatch(digit -> digit <= '9');
  }

  private static boolean isHexDigit(char c) {
    return (c >= '0' && c <= '9') || (c >= 'a' && c <= 'f');
  }
}
