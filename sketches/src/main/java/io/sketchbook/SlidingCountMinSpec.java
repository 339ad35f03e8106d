package io.sketchbook;

import io.sketchbook.format.internal.CountMinLayout;
import io.sketchbook.format.internal.SlidingCountMinLayout;
import java.util.Map;

/** The parameters of a {@link SlidingCountMin}. Get them from {@link CountMinSpec#sliding}. */
public final class SlidingCountMinSpec extends FrequencySpec<SlidingCountMin>
    implements SlidingSpec {
  private static final long serialVersionUID = 1L;

  private final SlidingCountMinLayout layout;

  SlidingCountMinSpec(SlidingCountMinLayout layout) {
    this.layout = layout;
  }

  @Override
  public SlidingCountMinSpec withSlices(int slices) {
    return new SlidingCountMinSpec(
        new SlidingCountMinLayout(layout.plain(), layout.window().withSlices(slices)));
  }

  @Override
  public CountMinSpec plain() {
    return new CountMinSpec(layout.plain());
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
    return Windows.meets(this, request);
  }
}
