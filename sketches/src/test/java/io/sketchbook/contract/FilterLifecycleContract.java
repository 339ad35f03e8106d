package io.sketchbook.contract;

import io.sketchbook.MembershipFilter;
import io.sketchbook.support.FilterFactory;
import java.util.stream.LongStream;

/** The contract of every sketch, for any kind of filter. */
public abstract class FilterLifecycleContract extends SketchContract<MembershipFilter> {
  public FilterLifecycleContract(FilterFactory specs) {
    super(specs.of(1000, 0.01), specs.of(5000, 0.01));
  }

  @Override
  public final void write(MembershipFilter filter, int step) {
    filter.add(step);
  }

  @Override
  public final Object read(MembershipFilter filter) {
    return LongStream.range(0, 40).filter(filter::mightContain).boxed().toList();
  }
}
