package io.sketchbook;

import java.util.stream.LongStream;

/** The contract of every sketch, for any kind of filter. */
abstract class FilterLifecycleContract extends SketchContract<MembershipFilter> {
  FilterLifecycleContract(FilterFactory specs) {
    super(specs.of(1000, 0.01), specs.of(5000, 0.01));
  }

  @Override
  final void write(MembershipFilter filter, int step) {
    filter.add(step);
  }

  @Override
  final Object read(MembershipFilter filter) {
    return LongStream.range(0, 40).filter(filter::mightContain).boxed().toList();
  }
}
