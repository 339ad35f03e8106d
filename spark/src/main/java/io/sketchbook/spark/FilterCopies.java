package io.sketchbook.spark;

import io.sketchbook.ImmutableFilter;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;

/**
 * The immutable filters that this JVM has mapped. Mapping one checks all its bytes, and only the
 * collector unmaps it, so later tasks use a mapping for as long as it is there.
 */
final class FilterCopies {
  private static final Map<Path, WeakReference<ImmutableFilter>> MAPPED = new HashMap<>();

  private FilterCopies() {}

  static synchronized ImmutableFilter map(Path copy) {
    WeakReference<ImmutableFilter> known = MAPPED.get(copy);
    ImmutableFilter filter = known == null ? null : known.get();
    if (filter == null) {
      MAPPED.values().removeIf(reference -> reference.refersTo(null));
      filter = ImmutableFilter.map(copy);
      MAPPED.put(copy, new WeakReference<>(filter));
    }
    return filter;
  }
}
