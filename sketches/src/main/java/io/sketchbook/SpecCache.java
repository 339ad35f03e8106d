package io.sketchbook;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** Sizing a filter is a search, too slow to repeat for code that asks by name on every request. */
final class SpecCache {
  private static final int MAX_SPECS = 4096;

  private final Map<List<Object>, SketchSpec<?>> specs = new ConcurrentHashMap<>();

  <T extends SketchSpec<?>> T get(Class<T> type, Supplier<T> sizing, Object... arguments) {
    if (specs.size() > MAX_SPECS) {
      specs.clear();
    }
    return type.cast(specs.computeIfAbsent(List.of(type, List.of(arguments)), key -> sizing.get()));
  }
}
