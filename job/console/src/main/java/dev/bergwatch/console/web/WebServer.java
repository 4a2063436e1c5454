package dev.bergwatch.console.web;

import com.google.common.base.Throwables;
import dev.bergwatch.analysis.settings.ConsoleSettings;
import dev.bergwatch.analysis.text.Text;
import dev.bergwatch.connectors.storage.Failures;
import dev.bergwatch.connectors.storage.SetupException;
import dev.bergwatch.console.query.BadQueryException;
import io.javalin.Javalin;
import io.javalin.http.Context;
import io.javalin.http.HttpResponseException;
import io.javalin.http.HttpStatus;
import io.javalin.router.EndpointNotFound;
import io.javalin.util.JavalinException;
import java.util.concurrent.ArrayBlockingQueue;
import org.eclipse.jetty.ee10.servlet.ServletContextRequest;
import org.eclipse.jetty.http.UriCompliance;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jdbi.v3.core.JdbiException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves the pages and the API. It has no route that changes anything. */
public final class WebServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(WebServer.class);
  private static final int THREADS = 32;
  private static final int WAITING_REQUESTS = 1000;

  /** Charts place their marks by style attributes. */
  private static final String POLICY =
      "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self' 'unsafe-inline';"
          + " img-src data:; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

  private final Javalin server;
  private final Pages pages;

  /**
   * Starts to listen.
   *
   * @throws SetupException if it cannot
   */
  public WebServer(ConsoleSettings settings, Site site) {
    Access access = new Access(settings);
    pages = new Pages(site);
    server =
        Javalin.create(
            config -> {
              config.startup.showJavalinBanner = false;
              config.startup.showOldJavalinVersionWarning = false;
              config.startup.startupWatcherEnabled = false;
              config.http.prefer405over404 = true;
              config.jetty.threadPool =
                  new QueuedThreadPool(
                      THREADS, 4, 60_000, new ArrayBlockingQueue<>(WAITING_REQUESTS));
              // A table's name may hold any character, and no path is ever taken for a file's.
              config.jetty.modifyHttpConfiguration(
                  http -> http.setUriCompliance(UriCompliance.UNSAFE));
              config.routes.before(WebServer::protect);
              config.routes.before(access);
              pages.addTo(config.routes);
              new Exports(site).addTo(config.routes);
              new Api(site).addTo(config.routes);
              config.routes.exception(HttpResponseException.class, this::fail);
              config.routes.exception(Exception.class, this::fail);
            });
    try {
      server.start(settings.bind(), settings.port());
    } catch (JavalinException e) {
      throw new SetupException(
          "Cannot listen on %s:%d: %s"
              .formatted(
                  settings.bind(), settings.port(), Failures.describe(Throwables.getRootCause(e))),
          "Stop what is using it, or change console.port");
    }
  }

  public int port() {
    return server.port();
  }

  @Override
  public void close() {
    server.stop();
  }

  private static void protect(Context request) {
    request
        .header("Content-Security-Policy", POLICY)
        .header("X-Content-Type-Options", "nosniff")
        .header("Referrer-Policy", "no-referrer")
        .header("Cache-Control", "no-store");
  }

  private void fail(Exception failure, Context request) {
    if (request.res().isCommitted()) {
      // An export that ended in the usual way would pass for a whole one.
      ServletContextRequest.getServletContextRequest(request.req())
          .getServletChannel()
          .abort(failure);
      return;
    }
    request.res().resetBuffer();
    request.removeHeader("Content-Disposition");
    String message = String.valueOf(failure.getMessage());
    if (failure instanceof BadQueryException) {
      request.status(HttpStatus.BAD_REQUEST);
    } else if (failure instanceof HttpResponseException refusal) {
      request.status(refusal.getStatus());
      if (failure instanceof EndpointNotFound) {
        message = "There is no such page. Start from the first one, or see /api/v1/openapi.json.";
      }
    } else {
      boolean ofDatabase = failure instanceof JdbiException;
      request.status(
          ofDatabase ? HttpStatus.SERVICE_UNAVAILABLE : HttpStatus.INTERNAL_SERVER_ERROR);
      message =
          ofDatabase
              ? "The console's database did not answer. Reload in a moment; the console's log has the cause."
              : "The console could not make this page. Its log has the cause.";
      LOG.warn(
          "Cannot answer {}: {}",
          Text.safe(request.path()),
          Failures.describe(Throwables.getRootCause(failure)));
      LOG.debug("{}", Failures.stackTrace(failure));
    }
    if (request.path().startsWith(Api.PREFIX)) {
      Api.fail(request, message);
    } else {
      pages.fail(request, message);
    }
  }
}
