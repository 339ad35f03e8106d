package io.sketchbook;

import io.sketchbook.contract.BloomContract;
import io.sketchbook.contract.FilterLifecycleContract;
import io.sketchbook.contract.OneWinnerAmongThreadsContract;
import io.sketchbook.contract.OneWinnerContract;
import io.sketchbook.support.FilterFactory;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The contracts that a scalable filter meets. */
class ScalableBloomFilterTest {
  /** Starts so small that the writers race through several growths. */
  private static final FilterFactory GROWING = (keys, fpp) -> ScalableBloomSpec.of(keys / 200, fpp);

  @Nested
  class Lifecycle extends FilterLifecycleContract {
    Lifecycle() {
      super(ScalableBloomSpec::of);
    }
  }

  @Nested
  class Membership extends BloomContract {
    Membership() {
      super(ScalableBloomSpec::of);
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
      super(ScalableBloomSpec::of);
    }
  }

  @Nested
  class Winners extends OneWinnerAmongThreadsContract {
    Winners() {
      super(GROWING);
    }

    @Override
    public int scaled(int amount) {
      return amount / 10;
    }
  }

  @Nested
  @Tag("stress")
  class WinnersInFull extends OneWinnerContract {
    WinnersInFull() {
      super(GROWING);
    }
  }
}
