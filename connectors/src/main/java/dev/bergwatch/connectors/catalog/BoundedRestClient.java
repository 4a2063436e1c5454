package dev.bergwatch.connectors.catalog;

import static java.util.Objects.requireNonNull;

import dev.bergwatch.connectors.http.RestDeadline;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.ErrorHandler;
import org.apache.iceberg.rest.RESTClient;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.responses.ListNamespacesResponse;
import org.apache.iceberg.rest.responses.ListTablesResponse;
import org.jspecify.annotations.Nullable;

/**
 * Iceberg's REST client, with an end to every request and every listing. A proxy, since all of the
 * client's twenty methods need the same treatment.
 */
final class BoundedRestClient implements InvocationHandler {
  private static final String NAMESPACES = "/namespaces/";

  private final RESTClient client;
  private final RestDeadline deadline;

  private BoundedRestClient(RESTClient client, RestDeadline deadline) {
    this.client = client;
    this.deadline = deadline;
  }

  static RESTClient around(RESTClient client, RestDeadline deadline) {
    return proxy(new BoundedRestClient(client, deadline));
  }

  static RESTClient proxy(InvocationHandler handler) {
    return (RESTClient)
        Proxy.newProxyInstance(
            RESTClient.class.getClassLoader(), new Class<?>[] {RESTClient.class}, handler);
  }

  /** Calls a method of the client, and throws what it throws. */
  static @Nullable Object forward(RESTClient client, Method method, Object @Nullable [] arguments)
      throws Exception {
    try {
      return method.invoke(client, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (Exception) requireNonNull(e.getCause());
    }
  }

  @Override
  public @Nullable Object invoke(Object proxy, Method method, Object @Nullable [] arguments)
      throws Exception {
    if (arguments == null || !(arguments[0] instanceof String path)) {
      Object result = forward(client, method, arguments);
      return result instanceof RESTClient derived ? around(derived, deadline) : result;
    }
    arguments[0] = encodedAsPath(path);
    for (int i = 0; i < arguments.length; i++) {
      if (arguments[i] instanceof ErrorHandler handler) {
        arguments[i] = RestResponses.namingStatus(handler);
      }
    }
    if (arguments[2] == ListTablesResponse.class) {
      return ListTablesResponse.builder()
          .addAll(
              RestPages.readAll(
                  token -> (ListTablesResponse) page(method, arguments, token),
                  ListTablesResponse::identifiers,
                  ListTablesResponse::nextPageToken))
          .build();
    }
    if (arguments[2] == ListNamespacesResponse.class) {
      return ListNamespacesResponse.builder()
          .addAll(
              RestPages.readAll(
                  token -> (ListNamespacesResponse) page(method, arguments, token),
                  ListNamespacesResponse::namespaces,
                  ListNamespacesResponse::nextPageToken))
          .build();
    }
    return send(method, arguments);
  }

  /**
   * Iceberg encodes names as a form does. In a path, a plus is a plus, and dots alone are steps.
   */
  private static String encodedAsPath(String path) {
    int names = path.indexOf(NAMESPACES);
    return names < 0 || path.contains("://")
        ? path
        : path.substring(0, names)
            + path.substring(names)
                .replace("+", "%20")
                .replaceAll("(?<=/|/\\.)\\.(?=\\.?(/|$))", "%2E");
  }

  @SuppressWarnings("unchecked")
  private Object page(Method get, Object[] arguments, String token) {
    Object[] call = arguments.clone();
    call[1] = RESTUtil.merge((Map<String, String>) call[1], Map.of("pageToken", token));
    Object page = send(get, call);
    if (page == null) {
      throw new RESTException("The catalog's answer holds no list");
    }
    return page;
  }

  private @Nullable Object send(Method method, Object[] arguments) {
    return deadline
        .call(() -> Optional.ofNullable(forward(client, method, arguments)))
        .orElse(null);
  }
}
