package dev.bergwatch.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import dev.bergwatch.console.query.TableItem;
import dev.bergwatch.console.store.TableLife;
import java.net.URLEncoder;
import java.util.Map;
import java.util.stream.Collectors;

/** The addresses of views. */
public final class Links {
  private Links() {}

  /** The page of the table that holds the name now. */
  public static String table(String name) {
    return "/tables/" + segment(name);
  }

  /** The page of one table, whichever has its name by now. */
  public static String table(String name, long id) {
    return table(name) + "?id=" + id;
  }

  public static String table(TableItem table) {
    return table.state() == TableLife.LIVE && table.confirmed()
        ? table(table.table())
        : table(table.table(), table.id());
  }

  /** A list, such as {@code /changes}, of one table. */
  public static String listOf(String path, TableItem table) {
    return withQuery(
        path, ImmutableMap.of("table", table.table(), "id", Long.toString(table.id())));
  }

  public static String change(String id) {
    return "/changes/" + segment(id);
  }

  public static String alert(String alertId) {
    return "/alerts/" + segment(alertId);
  }

  public static String with(String path, String name, String value) {
    return withQuery(path, Map.of(name, value));
  }

  static String withQuery(String path, Map<String, String> parameters) {
    return parameters.isEmpty()
        ? path
        : parameters.entrySet().stream()
            .map(each -> segment(each.getKey()) + "=" + segment(each.getValue()))
            .collect(Collectors.joining("&", path + "?", ""));
  }

  private static String segment(String text) {
    return URLEncoder.encode(text, UTF_8).replace("+", "%20");
  }
}
