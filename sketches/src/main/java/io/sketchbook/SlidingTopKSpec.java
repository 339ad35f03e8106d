package io.sketchbook;

import io.sketchbook.format.internal.CountMinLayout;
import io.sketchbook.format.internal.SlidingTopKLayout;
import io.sketchbook.format.internal.Window;
import java.time.Duration;
import java.util.Map;

/** The parameters of a {@link SlidingTopK}. Get them from {@link TopKSpec#sliding}. */
public final class SlidingTopKSpec extends FrequencySpec<SlidingTopK> implements SlidingSpec {
  private static final long serialVersionUID = 1L;

  private final SlidingTopKLayout layout;

  SlidingTopKSpec(SlidingTopKLayout layout) {
    this.layout = layout;
  }

  /**
   * Returns a copy of this spec that forgets in other steps. The file's size, and the time of a
   * query, are in proportion to the slices plus one.
   *
   * @param slices from 1 to 1,000, and no more than the window has milliseconds; the default is 10
   * @return the new spec
   * @throws IllegalArgumentException if the number is out of range
   */
  public SlidingTopKSpec withSlices(int slices) {
    return new SlidingTopKSpec(
        new SlidingTopKLayout(layout.plain(), new Window(layout.window().millis(), slices)));
  }

  /** {@return the spec of a plain sketch that errs as this one does on the keys of a window} */
  public TopKSpec plain() {
    return new TopKSpec(layout.plain());
  }

  @Override
  public Duration window() {
    return Duration.ofMillis(layout.window().millis());
  }

  @Override
  public int slices() {
    return layout.window().slices();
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
    return request instanceof SlidingTopKSpec asked
        && plain().meets(asked.plain())
        && Windows.meets(this, asked);
  }
}
