package io.sketchbook;

import io.sketchbook.format.internal.SlidingHyperLogLogLayout;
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

  @Override
  public SlidingHyperLogLogSpec withSlices(int slices) {
    return new SlidingHyperLogLogSpec(
        new SlidingHyperLogLogLayout(layout.plain(), layout.window().withSlices(slices)));
  }

  @Override
  public HyperLogLogSpec plain() {
    return new HyperLogLogSpec(layout.plain());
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
    return Windows.meets(this, request);
  }
}
