package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.contract.BloomContract;
import io.sketchbook.contract.FilterLifecycleContract;
import io.sketchbook.contract.OneWinnerContract;
import io.sketchbook.contract.OverfullContract;
import io.sketchbook.format.internal.Header;
import io.sketchbook.offheap.MappedFile;
import io.sketchbook.offheap.WordFile;
import io.sketchbook.offheap.Words;
import io.sketchbook.support.Keys;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The contracts that a fixed Bloom filter meets. */
class BloomFilterTest {
  @Nested
  class Lifecycle extends FilterLifecycleContract {
    Lifecycle() {
      super(BloomSpec::of);
    }
  }

  @Nested
  class Membership extends BloomContract {
    Membership() {
      super(BloomSpec::of);
    }
  }

  @Nested
  class Overfull extends OverfullContract {
    Overfull() {
      super(BloomSpec::of);
    }

    @Test
    void aSpecMayAllowOverfill() {
      BloomFilter filter = store.openOrCreate(NAME, BloomSpec.of(1000, 0.01).allowingOverfill());
      Keys.add(filter, 0, 50_000);
      LongStream.range(50_000, 100_000).forEach(filter::add);
      assertThat(Keys.found(filter, 0, 100_000)).isEqualTo(100_000);
      assertThat(filter.expectedFpp()).isGreaterThan(0.9);
    }
  }

  @Nested
  class Winners extends OneWinnerContract {
    Winners() {
      super(BloomSpec::of);
    }

    @Override
    public void checkCells(MembershipFilter filter, int count) throws IOException {
      BloomSpec spec = (BloomSpec) filter.spec();
      LongStream.range(0, count).forEach(store.openOrCreate("alone", spec)::add);
      assertThat(Arrays.mismatch(lines(NAME, spec), lines("alone", spec)))
          .as("first byte that differs from a single-threaded build")
          .isEqualTo(-1);
    }

    @Test
    void twoWritersOfDifferentKeysAreDeniedNothingInTenMillionAdds() throws Exception {
      assertTwoWritersWinAll(10_000_000);
    }

    @Tag("stress")
    @Test
    void twoWritersOfDifferentKeysAreDeniedNothingInAHundredMillionAdds() throws Exception {
      assertTwoWritersWinAll(100_000_000);
    }

    /** Fills one small filter over and over, wiping its cells in between. */
    private void assertTwoWritersWinAll(long adds) throws Exception {
      int capacity = 10_000;
      BloomFilter filter = store.bloom(NAME, capacity, 1e-9);
      AtomicLong won = new AtomicLong();
      try (WordFile file = WordFile.open(fileOf(NAME), true);
          Words cells =
              new MappedFile(MappedFile.Use.SHARED)
                  .map(file, Header.LENGTH, file.length() - Header.LENGTH)) {
        CyclicBarrier wipe =
            new CyclicBarrier(
                2,
                () -> {
                  for (long offset = 0; offset < cells.byteSize(); offset += Long.BYTES) {
                    cells.setPlain(offset, 0);
                  }
                });
        Threads.run(
            2,
            thread -> {
              for (long from = thread * (capacity / 2L); from < adds; from += capacity) {
                won.addAndGet(Keys.add(filter, from, from + capacity / 2));
                wipe.await();
              }
            });
      }
      assertThat(won).hasValue(adds);
    }

    private byte[] lines(String name, BloomSpec spec) throws IOException {
      byte[] file = Files.readAllBytes(fileOf(name));
      return Arrays.copyOfRange(
          file, file.length - (int) spec.layout().geometry().byteSize(), file.length);
    }
  }
}
