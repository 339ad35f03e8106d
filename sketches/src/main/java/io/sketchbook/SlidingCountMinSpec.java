package io.sketchbook;

import io.sketchbook.format.internal.CountMinLayout;
import io.sketchbook.format.internal.SlidingCountMinLayout;
import io.sketchbook.format.internal.Window;
import java.time.Duration;
import java.util.Map;

/** The parameters of a {@link SlidingCountMin}. Get them from {@link CountMinSpec#sliding}. */
public final class SlidingCountMinSpec extends FrequencySpec<SlidingCountMin>
    implements SlidingSpec {
  private static final long serialVersionUID = 1L;

  private final SlidingCountMinLayout layout;

  SlidingCountMinSpec(SlidingCountMinLayout layout) {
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
  public SlidingCountMinSpec withSlices(int slices) {
    return new SlidingCountMinSpec(
        new SlidingCountMinLayout(layout.plain(), new Window(layout.window().millis(), slices)));
  }

  /** {@return the spec of a plain sketch that errs as this one does on the keys of a window} */
  public CountMinSpec plain() {
    return new CountMinSpec(layout.plain());
  }

  @Override
  public Duration window() {
    return Duration.ofMillis(layout.window().millis());
  }

  @Override
  public int slices() {
    return layout.window().slices();
  }

  @Override
  CountMinLayout counts() {
    return layout.plain();
  }

  @Override
  SlidingCountMinLayout layout() {
    return layout;
  }

  @Override
  void describe(Map<String, Object> parameters) {
    super.describe(parameters);
    Windows.describe(this, parameters);
  }

  @Override
  boolean meets(SketchSpec<?> request) {
    return request instanceof SlidingCountMinSpec asked
        && plain().meets(asked.plain())
        && Windows.meets(this, asked);
  }
}
