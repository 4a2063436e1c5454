package dev.bergwatch.connectors.catalog;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.catalog.auth.SharedTokenManager;
import dev.bergwatch.connectors.http.RestDeadline;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.aws.s3.S3FileIOProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.jspecify.annotations.Nullable;

/**
 * Polls a REST catalog with {@code If-None-Match}. Iceberg's client can do that only by caching
 * each table's whole metadata, and a 304 then hands back old credentials. Here the caller keeps
 * just the ETag, and whoever needs to read files gets a fresh response.
 */
final class RestPoller implements Poller {
  private static final String VIEWS_SUPPORTED = "view-endpoints-supported";

  private final ThreadLocal<Exchange> exchanges;
  private final RESTCatalog catalog;
  private final Map<String, String> properties;

  /** What the server says it offers. Old ones say nothing. */
  private volatile List<Endpoint> endpoints = List.of();

  RestPoller(String name, Map<String, String> properties, Configuration hadoop) {
    this.exchanges = new ThreadLocal<>();
    this.properties = properties;
    this.catalog = new RESTCatalog(config -> conditional(client(config)));
    catalog.setConf(hadoop);
    try {
      catalog.initialize(name, properties);
    } catch (RuntimeException e) {
      Connection.closeQuietly(catalog);
      if (e instanceof NotAuthorizedException) {
        signOut();
      }
      throw e;
    }
  }

  private static RESTClient client(Map<String, String> config) {
    return BoundedRestClient.around(
        HTTPClient.builder(config)
            .uri(config.get(CatalogProperties.URI))
            .withHeaders(RESTUtil.configHeaders(config))
            .withObjectMapper(RestResponses.MAPPER)
            .build(),
        RestDeadline.of(config));
  }

  @Override
  public void signOut() {
    SharedTokenManager.forgetTokens(properties);
  }

  @Override
  public Catalog catalog() {
    return catalog;
  }

  @Override
  public Poll poll(TableName name, @Nullable String token) {
    Exchange exchange = new Exchange(token);
    exchanges.set(exchange);
    try {
      TableHead head =
          LoadingPoller.load(
              catalog,
              name,
              io ->
                  exchange.signsRemotely
                      ? new RemotelySignedFileIO(io, RestDeadline.of(properties), this::signOut)
                      : io);
      return new Poll.Found(head, exchange.received);
    } catch (NotModified e) {
      return new Poll.Unchanged();
    } finally {
      exchanges.remove();
    }
  }

  /**
   * Iceberg's client would answer for such a server that there are no views, as if all were
   * dropped.
   */
  @Override
  public ViewCatalog views() {
    if (endpoints.isEmpty() && !Boolean.parseBoolean(catalog.properties().get(VIEWS_SUPPORTED))) {
      throw new NoViewsException(
          "its server lists no endpoints. If it has views, set the catalog's "
              + VIEWS_SUPPORTED
              + " to true");
    }
    if (!endpoints.isEmpty()
        && !endpoints.containsAll(List.of(Endpoint.V1_LIST_VIEWS, Endpoint.V1_LOAD_VIEW))) {
      throw new NoViewsException("its server has no endpoints for views");
    }
    return catalog;
  }

  private RESTClient conditional(RESTClient client) {
    return BoundedRestClient.proxy((proxy, method, arguments) -> invoke(client, method, arguments));
  }

  @SuppressWarnings("unchecked")
  private @Nullable Object invoke(RESTClient client, Method method, Object @Nullable [] arguments)
      throws Exception {
    Exchange exchange = exchanges.get();
    boolean load =
        exchange != null
            && arguments != null
            && arguments.length == 6
            && arguments[2] == LoadTableResponse.class;
    if (load) {
      exchange.begin();
      Object[] call = requireNonNull(arguments);
      call[3] = exchange.headers((Map<String, String>) call[3]);
      call[5] = (Consumer<Map<String, String>>) exchange::receive;
    }
    Object result = BoundedRestClient.forward(client, method, arguments);
    if (result instanceof ConfigResponse config) {
      endpoints = config.endpoints();
    }
    if (load && result == null) {
      throw new NotModified();
    }
    if (load && result instanceof LoadTableResponse table) {
      exchange.signsRemotely = signsRemotely(table);
    }
    return result instanceof RESTClient derived ? conditional(derived) : result;
  }

  private boolean signsRemotely(LoadTableResponse table) {
    String key = S3FileIOProperties.REMOTE_SIGNING_ENABLED;
    return Boolean.parseBoolean(table.config().getOrDefault(key, catalog.properties().get(key)));
  }

  /** One request for a table, and what matters of its response beside the metadata. */
  private static final class Exchange {
    private final @Nullable String sent;
    private @Nullable String received;
    private boolean begun;
    private boolean signsRemotely;

    Exchange(@Nullable String sent) {
      this.sent = sent;
    }

    /** Told that {@code db.t.files} is missing, Iceberg goes on to load {@code db.t}. */
    void begin() {
      if (begun) {
        throw new NoSuchTableException("A metadata table is not a table");
      }
      begun = true;
    }

    Map<String, String> headers(Map<String, String> others) {
      return sent == null ? others : RESTUtil.merge(others, Map.of("If-None-Match", sent));
    }

    void receive(Map<String, String> headers) {
      // Proxies change the case of header names.
      headers.forEach(
          (header, value) -> received = header.equalsIgnoreCase("ETag") ? value : received);
    }
  }

  private static final class NotModified extends RuntimeException {
    private static final long serialVersionUID = 1L;

    NotModified() {
      super(null, null, false, false);
    }
  }
}
