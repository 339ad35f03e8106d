package io.sketchbook;

import io.sketchbook.format.internal.CountMinLayout;
import io.sketchbook.format.internal.SlidingTopKLayout;
import java.util.Map;

/** The parameters of a {@link SlidingTopK}. Get them from {@link TopKSpec#sliding}. */
public final class SlidingTopKSpec extends FrequencySpec<SlidingTopK> implements SlidingSpec {
  private static final long serialVersionUID = 1L;

  private final SlidingTopKLayout layout;

  SlidingTopKSpec(SlidingTopKLayout layout) {
    this.layout = layout;
  }

  @Override
  public SlidingTopKSpec withSlices(int slices) {
    return new SlidingTopKSpec(
        new SlidingTopKLayout(layout.plain(), layout.window().withSlices(slices)));
  }

  @Override
  public TopKSpec plain() {
    return new TopKSpec(layout.plain());
  }

  /**
   * {@return an empty batch that keeps the bytes of its keys, as this sketch needs}
   *
   * @param capacity the most keys that the batch can hold
   * @throws IllegalArgumentException if the capacity is not from 1 to {@link KeyBatch#MAX_CAPACITY}
   */
  @Override
  public KeyBatch newBatch(int capacity) {
    return plain().newBatch(capacity);
  }

  @Override
  CountMinLayout counts() {
    return layout.plain().counts();
  }

  @Override
  SlidingTopKLayout layout() {
    return layout;
  }

  @Override
  void describe(Map<String, Object> parameters) {
    plain().describe(parameters);
    Windows.describe(this, parameters);
  }

  @Override
  boolean meets(SketchSpec<?> request) {
    return Windows.meets(this, request);
  }
}
