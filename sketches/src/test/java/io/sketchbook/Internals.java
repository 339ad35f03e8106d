package io.sketchbook;

import io.sketchbook.format.internal.Layout;
import io.sketchbook.format.internal.TopKLayout;
import io.sketchbook.internal.kernel.Kernel;

/** Gives the tests of the lower packages what the API keeps to itself. */
public final class Internals {
  private Internals() {}

  public static Layout layoutOf(SketchSpec<?> spec) {
    return spec.layout();
  }

  public static TopKLayout layoutOf(TopKSpec spec) {
    return spec.layout();
  }

  public static Kernel kernelOf(Sketch sketch) {
    return sketch.handle.last().kernel;
  }

  public static TopK.Entry entry(byte[] key, long count) {
    return new TopK.Entry(key, count);
  }
}
