package io.sketchbook;

import io.sketchbook.contract.FilterLifecycleContract;
import io.sketchbook.contract.MembershipContract;
import io.sketchbook.contract.OneWinnerContract;
import java.time.Duration;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;

/**
 * The contracts that a set meets, with a time to live and without. It is not told how many keys
 * will come, so it grows under every test that has many.
 */
@Tag("slow")
class FingerprintSetContractsTest {
  private static final FingerprintSetSpec PLAIN = FingerprintSetSpec.of();
  private static final FingerprintSetSpec EXPIRING = FingerprintSetSpec.of(Duration.ofDays(1));

  @Nested
  class Lifecycle extends FilterLifecycleContract {
    Lifecycle() {
      super((keys, fpp) -> PLAIN.withSizeHint(keys));
    }
  }

  @Nested
  @Tag("stress")
  class ExpiringLifecycle extends FilterLifecycleContract {
    ExpiringLifecycle() {
      super((keys, fpp) -> EXPIRING.withSizeHint(keys));
    }
  }

  @Nested
  @Tag("stress")
  class Membership extends MembershipContract {
    Membership() {
      super((keys, fpp) -> PLAIN);
    }
  }

  @Nested
  class ExpiringMembership extends MembershipContract {
    ExpiringMembership() {
      super((keys, fpp) -> EXPIRING);
    }

    @Override
    public int scaled(int amount) {
      return amount / 10;
    }
  }

  @Nested
  @Tag("stress")
  class Winners extends ExactlyOneWinner {
    Winners() {
      super(PLAIN);
    }
  }

  @Nested
  @Tag("stress")
  class ExpiringWinners extends ExactlyOneWinner {
    ExpiringWinners() {
      super(EXPIRING);
    }
  }

  abstract static class ExactlyOneWinner extends OneWinnerContract {
    ExactlyOneWinner(FingerprintSetSpec spec) {
      super((keys, fpp) -> spec);
    }

    @Override
    public long mostWithoutAWinner(long keys, double fpp) {
      return 0;
    }
  }
}
