package dev.bergwatch.analysis.settings;

import com.google.common.base.Splitter;
import com.google.common.net.InetAddresses;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The {@code console} section. Secret references are kept as they were written.
 *
 * @param database a JDBC URL; null for SQLite under {@code state-dir}
 * @param url where people reach the console, without a slash at its end
 * @param hosts further names under which they do
 * @param proxyHeader in which a proxy names the user that it has signed in
 * @param proxyAddresses the addresses and CIDR blocks from which that header is believed
 */
public record ConsoleSettings(
    String bind,
    int port,
    @Nullable String database,
    @Nullable String databaseUser,
    @Nullable String databasePassword,
    Duration retention,
    @Nullable String url,
    List<String> hosts,
    @Nullable String token,
    @Nullable String proxyHeader,
    List<String> proxyAddresses) {
  private static final String LOOPBACK = "127.0.0.1";

  public static ConsoleSettings read(Section console) {
    ConsoleSettings settings =
        new ConsoleSettings(
            console.parsed("bind", ConsoleSettings::address, LOOPBACK),
            console.integer("port", 8091, 0, 65_535),
            console.optional("database", ConsoleSettings::database),
            console.optionalText("database-user"),
            console.optionalText("database-password"),
            console.interval("retention", Duration.ofDays(400)),
            console.optional("url", ConsoleSettings::url),
            console.list("hosts", ConsoleSettings::host, List.of()),
            console.optionalText("token"),
            console.optional("proxy-header", ConsoleSettings::header),
            console.list("proxy-addresses", ConsoleSettings::block, List.of()));
    if (settings.token != null && settings.token.isBlank()) {
      console.problem("token", "is empty. Name a secret, as in ${env:CONSOLE_TOKEN}.");
    }
    if (console.has("proxy-header") != console.has("proxy-addresses")) {
      console.problem(
          "proxy-header and proxy-addresses go together, since anyone can send a header. Set both.");
    }
    if (!InetAddresses.forString(settings.bind).isLoopbackAddress()
        && !console.has("token")
        && !console.has("proxy-header")) {
      console.problem(
          "bind",
          "would show the lake to whoever reaches the port. Add console.token, or console.proxy-header.");
    }
    return settings;
  }

  /** Leaves out the database and the token, in case someone has written a secret there. */
  @Override
  public String toString() {
    return "ConsoleSettings[%s:%d]".formatted(bind, port);
  }

  private static String address(String text) {
    if (!InetAddresses.isInetAddress(text)) {
      throw new IllegalArgumentException("expected an IP address, such as 0.0.0.0 for all");
    }
    return text;
  }

  private static String block(String text) {
    List<String> parts = Splitter.on('/').limit(2).splitToList(text);
    if (!InetAddresses.isInetAddress(parts.get(0))) {
      throw new IllegalArgumentException("expected an IP address, or a block such as 10.0.0.0/8");
    }
    if (parts.size() == 2) {
      int bits = text.contains(":") ? 128 : 32;
      long free = bits - Values.whole(parts.get(1), 1, bits);
      if (InetAddresses.toBigInteger(InetAddresses.forString(parts.get(0))).getLowestSetBit()
          < free) {
        throw new IllegalArgumentException("expected a block's first address, as in 10.0.0.0/8");
      }
    }
    return text;
  }

  private static String database(String text) {
    if (!text.matches("jdbc:(sqlite|postgresql):.+|\\$\\{.*")) {
      throw new IllegalArgumentException(
          "expected jdbc:sqlite:FILE or jdbc:postgresql://HOST/DATABASE");
    }
    return text;
  }

  private static String url(String text) {
    if (!text.matches("https?://([A-Za-z0-9][\\w.-]*|\\[[\\p{XDigit}:]+])(:\\d{1,5})?/?")) {
      throw new IllegalArgumentException(
          "expected an address without a path, such as https://bergwatch.example.com");
    }
    return text.replaceFirst("/$", "");
  }

  private static String host(String text) {
    if (!text.matches("[\\w.-]+|\\[[\\p{XDigit}:]+]")) {
      throw new IllegalArgumentException("expected a host's name, without a scheme or a port");
    }
    return text;
  }

  private static String header(String text) {
    if (!text.matches("[\\w-]+")) {
      throw new IllegalArgumentException("expected a header's name, such as X-Forwarded-User");
    }
    return text;
  }
}
