package io.sketchbook.cli;

import io.sketchbook.SketchStore;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --prefix}, which picks sketches besides those that are named. */
final class Selection {
  @Option(
      names = "--prefix",
      paramLabel = "TEXT",
      description = "Take every sketch whose name starts with this.")
  private @Nullable String prefix;

  /** Returns each name once. The prefix may match none. */
  List<String> of(SketchStore store, List<String> named) {
    if (prefix == null && named.isEmpty()) {
      throw new IllegalArgumentException("name a sketch, or give --prefix");
    }
    if ("".equals(prefix)) {
      // Usually a shell variable that was not set.
      throw new IllegalArgumentException("an empty --prefix would take every sketch");
    }
    Set<String> names = new LinkedHashSet<>(named);
    if (prefix != null) {
      names.addAll(store.names(prefix));
    }
    return List.copyOf(names);
  }

  List<String> atLeastOne(SketchStore store, List<String> named) {
    List<String> names = of(store, named);
    if (names.isEmpty()) {
      throw new IllegalArgumentException(
          "no sketch's name starts with '" + prefix + "'; see 'sketchbook list'");
    }
    return names;
  }

  List<String> orAll(SketchStore store, List<String> named) {
    return picksNothing(named) ? store.names() : of(store, named);
  }

  boolean picksNothing(List<String> named) {
    return prefix == null && named.isEmpty();
  }
}
