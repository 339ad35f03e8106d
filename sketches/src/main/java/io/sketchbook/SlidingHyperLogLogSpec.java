package io.sketchbook;

import io.sketchbook.format.internal.SlidingHyperLogLogLayout;
import io.sketchbook.format.internal.Window;
import java.time.Duration;
import java.util.Map;

/**
 * The parameters of a {@link SlidingHyperLogLog}. Get them from {@link HyperLogLogSpec#sliding}.
 */
public final class SlidingHyperLogLogSpec extends SketchSpec<SlidingHyperLogLog>
    implements SlidingSpec {
  private static final long serialVersionUID = 1L;

  private final SlidingHyperLogLogLayout layout;

  SlidingHyperLogLogSpec(SlidingHyperLogLogLayout layout) {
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
  public SlidingHyperLogLogSpec withSlices(int slices) {
    return new SlidingHyperLogLogSpec(
        new SlidingHyperLogLogLayout(layout.plain(), new Window(layout.window().millis(), slices)));
  }

  /** {@return the spec of a plain sketch that errs as this one does on the keys of a window} */
  public HyperLogLogSpec plain() {
    return new HyperLogLogSpec(layout.plain());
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
  SlidingHyperLogLogLayout layout() {
    return layout;
  }

  @Override
  void describe(Map<String, Object> parameters) {
    plain().describe(parameters);
    Windows.describe(this, parameters);
  }

  @Override
  boolean meets(SketchSpec<?> request) {
    return request instanceof SlidingHyperLogLogSpec asked
        && plain().meets(asked.plain())
        && Windows.meets(this, asked);
  }
}
