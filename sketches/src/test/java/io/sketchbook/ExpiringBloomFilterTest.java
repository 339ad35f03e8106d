package io.sketchbook;

import io.sketchbook.contract.BloomContract;
import io.sketchbook.contract.FilterLifecycleContract;
import io.sketchbook.contract.OneWinnerAmongThreadsContract;
import io.sketchbook.contract.OneWinnerContract;
import io.sketchbook.contract.OverfullContract;
import io.sketchbook.support.FilterFactory;
import java.time.Duration;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/** The contracts that an expiring filter meets within one generation. */
class ExpiringBloomFilterTest {
  private static final FilterFactory SPECS =
      (keys, fpp) -> ExpiringBloomSpec.of(keys, fpp, Duration.ofDays(3650));

  @Nested
  class Lifecycle extends FilterLifecycleContract {
    Lifecycle() {
      super(SPECS);
    }
  }

  @Nested
  class Membership extends BloomContract {
    Membership() {
      super(SPECS);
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
      super(SPECS);
    }
  }

  @Nested
  class Winners extends OneWinnerAmongThreadsContract {
    Winners() {
      super(SPECS);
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
      super(SPECS);
    }
  }

  @Nested
  class Overfull extends OverfullContract {
    Overfull() {
      super(SPECS);
    }

    /** One burst fills one of three live generations. */
    @Override
    public double refusalRate(double fpp) {
      return 1 - Math.cbrt(1 - super.refusalRate(fpp));
    }
  }
}
