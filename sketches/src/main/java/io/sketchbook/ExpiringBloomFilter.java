package io.sketchbook;

import io.sketchbook.internal.filter.ExpiringKernel;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;
import java.time.Instant;

/**
 * A Bloom filter that holds a key for at least a window after its last add, and then forgets it.
 * Get one from {@link SketchStore#expiringBloom}. An add that returns false renews the key too,
 * even in a filter that is full. The file's size is fixed, and no daemon is needed.
 *
 * <p>If the system's clock is set, in either direction, keys stay for their true window and the
 * filter goes on forgetting. A clock that comes up too far ahead after a reboot looks like idle
 * time, as does a jump of the store's own clock: the keys are then missed until it is set right.
 */
public final class ExpiringBloomFilter extends MembershipFilter {
  ExpiringBloomFilter(Handle handle) {
    super(handle);
  }

  @Override
  public ExpiringBloomSpec spec() {
    return (ExpiringBloomSpec) read(Kinds::specOf);
  }

  /**
   * {@return when the present span began, by the store's clock} A span is the window divided by the
   * number of generations, and keys expire only between spans. So a copy of the filter, in a store
   * whose clock is fixed at this instant, gives the present answers for good.
   */
  public Instant spanStart() {
    return read(kernel -> ownKind(kernel).spanStart());
  }

  @Override
  ExpiringKernel ownKind(Kernel kernel) {
    return (ExpiringKernel) kernel;
  }
}
