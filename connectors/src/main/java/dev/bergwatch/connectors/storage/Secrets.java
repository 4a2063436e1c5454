package dev.bergwatch.connectors.storage;

import dev.bergwatch.model.policy.Masking;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Resolves {@code ${env:NAME}} and {@code ${file:PATH}}, and keeps what they gave out of messages.
 */
public final class Secrets {
  private static final Pattern REFERENCE = Pattern.compile("\\$\\{(env|file):([^}]+)}");
  private static final Pattern URL_PASSWORD = Pattern.compile("(://[^/:@\\s]+:)[^/@\\s]+(?=@)");
  private static final Pattern PARAMETER =
      Pattern.compile(
          "(?i)((?:password|passwd|secret|token|signature|sig)=)(\"[^\"]*\"|[^&;,\\s]+)");

  /** Shorter values, such as a port, would blank out innocent text. */
  private static final int MIN_SCRUBBED_LENGTH = 6;

  private static final int MAX_REMEMBERED = 256;
  private static final int MAX_FILE_BYTES = 1 << 20;

  /** Oldest first. Per process, because library code may put a value into any message. */
  private static final Set<String> REMEMBERED = new LinkedHashSet<>();

  private Secrets() {}

  public static boolean hasReference(String text) {
    return REFERENCE.matcher(text).find();
  }

  /**
   * Replaces every reference. Call it where the value is used, and do not keep the result.
   *
   * @throws SetupException if a variable is not set or a file cannot be read
   */
  public static String resolve(String text) {
    return REFERENCE
        .matcher(text)
        .replaceAll(
            reference -> {
              String value =
                  reference.group(1).equals("env")
                      ? variable(reference.group(2))
                      : file(reference.group(2));
              remember(value);
              return Matcher.quoteReplacement(value);
            });
  }

  /** Resolves the values of settings, and also remembers those whose key says they are secret. */
  public static Map<String, String> resolveAll(Map<String, String> settings) {
    Map<String, String> resolved = new HashMap<>();
    settings.forEach(
        (key, text) -> {
          String value = resolve(text);
          if (Masking.DEFAULT.masks(key)) {
            remember(value);
            // An OAuth credential is "id:secret", and its halves are sent apart.
            remember(value.substring(value.indexOf(':') + 1));
          }
          resolved.put(key, value);
        });
    return resolved;
  }

  /** The text without any secret resolved in this process, or any password in a URL. */
  public static String scrub(String text) {
    List<String> secrets;
    synchronized (REMEMBERED) {
      secrets = new ArrayList<>(REMEMBERED);
    }
    secrets.sort(Comparator.comparingInt(String::length).reversed());
    String clean = text;
    for (String secret : secrets) {
      clean = clean.replace(secret, Masking.MASK);
    }
    clean = URL_PASSWORD.matcher(clean).replaceAll("$1" + Masking.MASK);
    return PARAMETER.matcher(clean).replaceAll("$1" + Masking.MASK);
  }

  private static void remember(String value) {
    if (value.length() < MIN_SCRUBBED_LENGTH) {
      return;
    }
    synchronized (REMEMBERED) {
      REMEMBERED.remove(value);
      REMEMBERED.add(value);
      if (REMEMBERED.size() > MAX_REMEMBERED) {
        REMEMBERED.remove(REMEMBERED.iterator().next());
      }
    }
  }

  private static String variable(String name) {
    String value = System.getenv(name);
    if (value == null) {
      throw new SetupException(
          "The environment variable " + name + " is not set", "Set it wherever bergwatch runs");
    }
    return value;
  }

  private static String file(String path) {
    try (InputStream in = Files.newInputStream(Path.of(path))) {
      byte[] bytes = in.readNBytes(MAX_FILE_BYTES + 1);
      if (bytes.length > MAX_FILE_BYTES) {
        throw new SetupException(
            "The secret file " + path + " is larger than 1 MiB",
            "Name the file that holds just the secret");
      }
      return StandardCharsets.UTF_8
          .newDecoder()
          .decode(ByteBuffer.wrap(bytes))
          .toString()
          .stripTrailing();
    } catch (IOException e) {
      throw new SetupException(
          "Cannot read the secret file " + path, "Make it readable wherever bergwatch runs", e);
    }
  }
}
