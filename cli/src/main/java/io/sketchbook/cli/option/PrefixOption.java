package io.sketchbook.cli.option;

import io.sketchbook.SketchStore;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option {@code --prefix}, which picks sketches besides those that are named. */
public final class PrefixOption {
  @Option(
      names = "--prefix",
      paramLabel = "TEXT",
      description = "Take every sketch whose name starts with this.")
  private @Nullable String prefix;

  /** Returns the named sketches and those with the prefix, each once. The prefix may match none. */
  public List<String> select(SketchStore store, List<String> named) {
    if (prefix == null && named.isEmpty()) {
      throw new IllegalArgumentException("name a sketch, or give --prefix");
    }
    if ("".equals(prefix)) {
      // An empty prefix is usually a shell variable that was not set.
      throw new IllegalArgumentException("an empty --prefix would take every sketch");
    }
    Set<String> names = new LinkedHashSet<>(named);
    if (prefix != null) {
      names.addAll(store.names(prefix));
    }
    return List.copyOf(names);
  }

  public List<String> selectAtLeastOne(SketchStore store, List<String> named) {
    List<String> names = select(store, named);
    if (names.isEmpty()) {
      throw new IllegalArgumentException(
          "no sketch's name starts with '" + prefix + "'; see 'sketchbook list'");
    }
    return names;
  }

  public List<String> selectOrAll(SketchStore store, List<String> named) {
    return selectsNothing(named) ? store.names() : select(store, named);
  }

  public boolean isGiven() {
    return prefix != null;
  }

  public boolean selectsNothing(List<String> named) {
    return prefix == null && named.isEmpty();
  }
}
