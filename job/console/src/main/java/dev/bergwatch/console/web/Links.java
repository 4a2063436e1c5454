package dev.bergwatch.console.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.ImmutableMap;
import dev.bergwatch.console.query.AlertItem;
import dev.bergwatch.console.query.Change;
import dev.bergwatch.console.query.TableItem;
import dev.bergwatch.console.store.TableLife;
import dev.bergwatch.console.store.VersionKey;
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

  public static String change(Change change) {
    return change(change.id(), change.version());
  }

  /** The event that raised an alert. */
  public static String change(AlertItem alert) {
    return change(alert.event().path("id").asText(), VersionKey.NONE);
  }

  /** The event that caused an alert, which names the same version. */
  public static String cause(AlertItem alert) {
    return change(String.valueOf(alert.field("cause_id")), VersionKey.of(alert.event()));
  }

  private static String change(String id, long version) {
    return "/changes/"
        + segment(id)
        + (version == VersionKey.NONE ? "" : "?version=" + Long.toHexString(version));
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
