package dev.bergwatch.connectors.manifest;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One object for each field id, made when first asked for. Usual ids are found without boxing. */
final class ById<T> {
  private static final int MAX_DIRECT = 1 << 16;

  private final IntFunction<T> factory;
  private final List<@Nullable T> direct = new ArrayList<>();
  private final Map<Integer, T> others = new HashMap<>();

  ById(IntFunction<T> factory) {
    this.factory = factory;
  }

  T get(int id) {
    T known = id >= 0 && id < direct.size() ? direct.get(id) : null;
    return known != null ? known : find(id);
  }

  private T find(int id) {
    if (id < 0 || id >= MAX_DIRECT) {
      return others.computeIfAbsent(id, factory::apply);
    }
    while (direct.size() <= id) {
      direct.add(null);
    }
    T made = factory.apply(id);
    direct.set(id, made);
    return made;
  }
}
