package io.sketchbook.format.internal;

/** The layout of a sliding sketch. Its parameters are those of a plain kind, and then a window. */
public interface SlidingLayout extends Layout {
  Layout plain();

  Window window();

  @Override
  default long seed() {
    return plain().seed();
  }

  @Override
  default void write(Fields fields) {
    plain().write(fields);
    window().write(fields);
  }
}
