package dev.bergwatch.connectors.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A view's SQL, with what its version says about the names in it.
 *
 * @param catalog bergwatch's name of the view's own catalog
 * @param defaultCatalog the engine's name, from the view's version
 * @param columns the names in the view's schema, in order
 * @param queryColumns the names that the query itself gives them, in order. They tell what a star
 *     stands for.
 */
public record Query(
    String sql,
    String dialect,
    String catalog,
    @Nullable String defaultCatalog,
    List<String> defaultNamespace,
    List<String> columns,
    List<String> queryColumns) {}
