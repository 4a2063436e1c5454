package dev.bergwatch.connectors.http;

import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.Secrets;
import dev.bergwatch.connectors.storage.SetupException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.ProxySelector;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.URI;
import java.net.UnknownHostException;
import java.util.Optional;
import javax.net.ssl.SSLException;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import javax.net.ssl.SSLSocketFactory;

/**
 * Tries an endpoint's address without a request, since some receivers take any request for an
 * alert.
 */
public final class Reachability {
  private Reachability() {}

  /** Why no request could be sent there, in words that do not hold the URL. */
  public static Optional<String> faultOf(Endpoint endpoint) {
    try {
      connect(
          Endpoint.parse(Secrets.resolve(endpoint.url())),
          (int) Math.min(Integer.MAX_VALUE, endpoint.timeout().toMillis()));
      return Optional.empty();
    } catch (SetupException | IllegalArgumentException e) {
      return Optional.of("its url cannot be used: " + Failures.describe(e));
    } catch (UnknownHostException e) {
      return Optional.of("its host's name is unknown");
    } catch (SocketTimeoutException e) {
      return Optional.of("its host does not answer");
    } catch (SSLException e) {
      return Optional.of("its host does not speak TLS, or its certificate is not trusted");
    } catch (IOException e) {
      return Optional.of("its host takes no connection");
    }
  }

  private static void connect(URI uri, int timeoutMs) throws IOException {
    boolean secure = uri.getScheme().equalsIgnoreCase("https");
    int port = uri.getPort() >= 0 ? uri.getPort() : secure ? 443 : 80;
    Proxy proxy = ProxySelector.getDefault().select(uri).get(0);
    try (Socket socket = new Socket(proxy)) {
      socket.connect(new InetSocketAddress(uri.getHost(), port), timeoutMs);
      socket.setSoTimeout(timeoutMs);
      if (secure) {
        SSLSocket tls =
            (SSLSocket)
                ((SSLSocketFactory) SSLSocketFactory.getDefault())
                    .createSocket(socket, uri.getHost(), port, true);
        SSLParameters parameters = tls.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        tls.setSSLParameters(parameters);
        tls.startHandshake();
      }
    }
  }
}
