package io.sketchbook.testkit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Children that take the mappings in turn. Closing kills them all. */
public final class ChildJvms implements AutoCloseable {
  private final List<ChildJvm> children = new ArrayList<>();

  /** Starts one more child. */
  public ChildJvm start(Class<?> main, Object... arguments) throws IOException {
    ChildJvm child = ChildJvm.start(ChildJvm.mapping(children.size()), main, arguments);
    children.add(child);
    return child;
  }

  /** Lets the children go together, and returns all that they print. */
  public List<String> race() throws IOException, InterruptedException {
    ChildJvm.go(children);
    List<String> lines = new ArrayList<>();
    for (ChildJvm child : children) {
      lines.addAll(child.finish());
    }
    return lines;
  }

  @Override
  public void close() throws IOException {
    for (ChildJvm child : children) {
      child.close();
    }
  }
}
