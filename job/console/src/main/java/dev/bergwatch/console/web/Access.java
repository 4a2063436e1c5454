package dev.bergwatch.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.io.BaseEncoding;
import com.google.common.net.InetAddresses;
import dev.bergwatch.analysis.settings.ConsoleSettings;
import dev.bergwatch.connectors.storage.Secrets;
import dev.bergwatch.connectors.storage.SetupException;
import io.javalin.http.Context;
import io.javalin.http.ForbiddenResponse;
import io.javalin.http.Handler;
import io.javalin.http.UnauthorizedResponse;
import java.security.MessageDigest;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.util.InetAddressSet;

/** Decides whether a request is answered at all. */
final class Access implements Handler {
  private static final Pattern AUTHORIZATION = Pattern.compile("(?i)(Bearer|Basic) +(\\S.*)");

  private final ConsoleSettings settings;
  private final Set<String> hosts = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
  private final InetAddressSet proxies = new InetAddressSet();

  Access(ConsoleSettings settings) {
    this.settings = settings;
    hosts.addAll(List.of("localhost", "127.0.0.1", "[::1]"));
    hosts.addAll(settings.hosts());
    if (settings.url() != null) {
      hosts.add(HttpURI.from(settings.url()).getHost());
    }
    proxies.addAll(settings.proxyAddresses());
    if (settings.token() != null && Secrets.resolve(settings.token()).isBlank()) {
      throw new SetupException(
          "console.token names an empty secret", "Give it a long random value");
    }
  }

  @Override
  public void handle(Context request) {
    // A page elsewhere can point a name of its own at this address, and would then read the lake.
    String host = request.req().getServerName();
    if (!hosts.contains(host) && !host.equals(request.req().getLocalAddr())) {
      throw new ForbiddenResponse(
          "The console does not answer to this host name. If it is yours, add it to console.hosts.");
    }
    if ((settings.token() == null && settings.proxyHeader() == null)
        || isFromProxy(request)
        || hasToken(request)) {
      return;
    }
    if (settings.token() == null) {
      throw new ForbiddenResponse(
          "The console is served only through its proxy. Use that address.");
    }
    request.header("WWW-Authenticate", "Basic realm=\"bergwatch\", charset=\"UTF-8\"");
    throw new UnauthorizedResponse(
        "The token is missing or wrong. Send it as a bearer token, or as the password with any user name.");
  }

  private boolean isFromProxy(Context request) {
    String header = settings.proxyHeader();
    return header != null
        && !requireNonNullElse(request.header(header), "").isBlank()
        && proxies.test(InetAddresses.forUriString(request.req().getRemoteAddr()));
  }

  /** The secret is read for each request, so it can be rotated. */
  private boolean hasToken(Context request) {
    String token = settings.token();
    Matcher sent = AUTHORIZATION.matcher(requireNonNullElse(request.header("Authorization"), ""));
    if (token == null || !sent.matches()) {
      return false;
    }
    String given = sent.group(2);
    if (sent.group(1).equalsIgnoreCase("Basic")) {
      String pair =
          BaseEncoding.base64().canDecode(given)
              ? new String(BaseEncoding.base64().decode(given), UTF_8)
              : "";
      given = pair.substring(pair.indexOf(':') + 1);
    }
    return !given.isEmpty()
        && MessageDigest.isEqual(Secrets.resolve(token).getBytes(UTF_8), given.getBytes(UTF_8));
  }
}
