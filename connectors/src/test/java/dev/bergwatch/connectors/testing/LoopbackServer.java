package dev.bergwatch.connectors.testing;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.function.Predicate;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/** An HTTP server on 127.0.0.1 that passes requests through {@link Traffic} to a handler. */
final class LoopbackServer implements AutoCloseable {
  private final Server server = new Server();
  private final ServerConnector connector;
  private final Traffic traffic = new Traffic();

  LoopbackServer(Predicate<HttpServletRequest> isWriter, Handler handler) {
    HttpConfiguration http = new HttpConfiguration();
    // Namespaces and object keys hold encoded dots, slashes and control characters.
    http.setUriCompliance(UriCompliance.UNSAFE);
    connector = new ServerConnector(server, 1, 1, new HttpConnectionFactory(http));
    connector.setHost("127.0.0.1");
    server.addConnector(connector);
    ServletContextHandler context = new ServletContextHandler();
    context.getServletHandler().setDecodeAmbiguousURIs(true);
    context.addServlet(
        new ServletHolder(
            new HttpServlet() {
              @Override
              protected void service(HttpServletRequest request, HttpServletResponse response)
                  throws IOException, ServletException {
                try {
                  if (isWriter.test(request)) {
                    handler.handle(request, response);
                  } else {
                    observe(request, response, handler);
                  }
                } catch (InterruptedException e) {
                  Thread.currentThread().interrupt();
                  response.setStatus(503);
                }
              }
            }),
        "/*");
    server.setHandler(context);
    try {
      server.start();
    } catch (Exception e) {
      throw new IllegalStateException("Cannot start a loopback server", e);
    }
  }

  private void observe(HttpServletRequest request, HttpServletResponse response, Handler handler)
      throws IOException, ServletException, InterruptedException {
    Traffic.Request seen = traffic.record(request.getMethod() + " " + target(request));
    int failure = traffic.disturb(seen);
    if (failure == 0) {
      handler.handle(request, response);
    } else {
      response.setStatus(failure);
    }
    seen.status().set(response.getStatus());
  }

  static String target(HttpServletRequest request) {
    String query = request.getQueryString();
    return request.getRequestURI() + (query == null ? "" : "?" + query);
  }

  String uri() {
    return "http://127.0.0.1:" + connector.getLocalPort();
  }

  Traffic traffic() {
    return traffic;
  }

  @Override
  public void close() {
    traffic.reset();
    try {
      server.stop();
    } catch (Exception e) {
      throw new IllegalStateException("Cannot stop a loopback server", e);
    }
  }

  interface Handler {
    void handle(HttpServletRequest request, HttpServletResponse response)
        throws IOException, ServletException, InterruptedException;
  }
}
