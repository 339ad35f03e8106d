package io.sketchbook;

import io.sketchbook.contract.BloomContract;
import io.sketchbook.contract.FilterLifecycleContract;
import io.sketchbook.contract.OverfullContract;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The contracts that a counting filter meets. */
class CountingBloomFilterTest {

  @Nested
  class Lifecycle extends FilterLifecycleContract {
    Lifecycle() {
      super(CountingBloomSpec::of);
    }
  }

  @Nested
  class Membership extends BloomContract {
    Membership() {
      super(CountingBloomSpec::of);
    }

    @Override
    public int scaled(int amount) {
      return amount / 10;
    }
  }

  @Nested
  @Tag("stress")
  class MembershipInFull extends BloomContract {
    MembershipInFull() {
      super(CountingBloomSpec::of);
    }
  }

  @Nested
  class Overfull extends OverfullContract {
    Overfull() {
      super(CountingBloomSpec::of);
    }
  }
}
