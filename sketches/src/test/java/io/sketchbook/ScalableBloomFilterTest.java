package io.sketchbook;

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
  class Membership extends MembershipContract {
    Membership() {
      super(ScalableBloomSpec::of);
    }

    @Override
    int scaled(int amount) {
      return amount / 10;
    }
  }

  @Nested
  @Tag("stress")
  class MembershipInFull extends MembershipContract {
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
    int scaled(int amount) {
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
