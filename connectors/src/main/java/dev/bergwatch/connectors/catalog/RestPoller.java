package dev.bergwatch.connectors.catalog;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.rest.ErrorHandler;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.jspecify.annotations.Nullable;

/**
 * Polls a REST catalog with {@code If-None-Match}. Iceberg's client can do that only by caching
 * each table's whole metadata, and a 304 then hands back old credentials. Here the caller keeps
 * just the ETag, and whoever needs to read files gets a fresh response.
 */
final class RestPoller implements Poller {
  private final ThreadLocal<Exchange> exchanges;
  private final RESTCatalog catalog;

  RestPoller(String name, Map<String, String> properties, Configuration hadoop) {
    this.exchanges = new ThreadLocal<>();
    this.catalog =
        new RESTCatalog(
            config ->
                conditional(
                    HTTPClient.builder(config)
                        .uri(config.get(CatalogProperties.URI))
                        .withHeaders(RESTUtil.configHeaders(config))
                        .withObjectMapper(RestResponses.MAPPER)
                        .build()));
    catalog.setConf(hadoop);
    try {
      catalog.initialize(name, properties);
    } catch (RuntimeException e) {
      Connection.closeQuietly(catalog);
      throw e;
    }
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
      TableHead head = LoadingPoller.load(catalog, name);
      return new Poll.Found(head, exchange.received);
    } catch (NotModified e) {
      return new Poll.Unchanged();
    } finally {
      exchanges.remove();
    }
  }

  /**
   * A proxy, since the client is a final-constructor class behind twenty methods, of which one
   * matters.
   */
  private RESTClient conditional(RESTClient client) {
    return (RESTClient)
        Proxy.newProxyInstance(
            RESTClient.class.getClassLoader(),
            new Class<?>[] {RESTClient.class},
            (proxy, method, arguments) -> invoke(client, method, arguments));
  }

  @SuppressWarnings("unchecked")
  private @Nullable Object invoke(RESTClient client, Method method, Object @Nullable [] arguments)
      throws Throwable {
    Exchange exchange = exchanges.get();
    boolean load =
        exchange != null
            && arguments != null
            && arguments.length == 6
            && arguments[2] == LoadTableResponse.class;
    if (load) {
      Object[] call = requireNonNull(arguments);
      call[3] = exchange.headers((Map<String, String>) call[3]);
      call[5] = (Consumer<Map<String, String>>) exchange::receive;
    }
    for (int i = 0; arguments != null && i < arguments.length; i++) {
      if (arguments[i] instanceof ErrorHandler handler) {
        arguments[i] = RestResponses.namingStatus(handler);
      }
    }
    Object result;
    try {
      result = method.invoke(client, arguments);
    } catch (InvocationTargetException e) {
      throw requireNonNull(e.getCause());
    }
    if (load && result == null) {
      throw new NotModified();
    }
    return result instanceof RESTClient derived ? conditional(derived) : result;
  }

  /** The ETags of one request and its response. */
  private static final class Exchange {
    private final @Nullable String sent;
    private @Nullable String received;

    Exchange(@Nullable String sent) {
      this.sent = sent;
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
