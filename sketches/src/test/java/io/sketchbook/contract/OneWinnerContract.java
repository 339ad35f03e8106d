package io.sketchbook.contract;

import static org.assertj.core.api.Assertions.assertThat;

import io.sketchbook.MembershipFilter;
import io.sketchbook.support.Adder;
import io.sketchbook.support.FilterFactory;
import io.sketchbook.support.Keys;
import java.io.IOException;
import java.util.BitSet;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** At most one winner among processes too. */
@Tag("slow")
public abstract class OneWinnerContract extends OneWinnerAmongThreadsContract {
  public OneWinnerContract(FilterFactory specs) {
    super(specs);
  }

  /** Lets a kind check more of a filter that several processes gave the keys 0 to count - 1. */
  public void checkCells(MembershipFilter filter, int count) throws IOException {}

  @ParameterizedTest
  @ValueSource(doubles = {1e-2, 1e-9})
  void fourProcessesAddTheSameKeys(double fpp) throws Exception {
    raceForTheSameKeys(250_000, fpp);
  }

  @Tag("stress")
  @ParameterizedTest
  @ValueSource(doubles = {1e-2, 1e-9})
  void fourProcessesAddTheSameMillionKeys(double fpp) throws Exception {
    raceForTheSameKeys(1_000_000, fpp);
  }

  private void raceForTheSameKeys(int keys, double fpp) throws Exception {
    MembershipFilter filter = filter(keys, fpp);
    assertWinners(Adder.race(directory, NAME, keys, true), keys, mostWithoutAWinner(keys, fpp));
    assertThat(Keys.found(filter, 0, keys)).isEqualTo(keys);
    checkCells(filter, keys);
  }

  @Test
  void fourProcessesAddDifferentKeysToOneSmallFilter() throws Exception {
    int keys = 100_000;
    MembershipFilter filter = filter(keys, 0.01);
    int wins =
        Adder.race(directory, NAME, keys / 4, false).stream().mapToInt(BitSet::cardinality).sum();
    assertThat((long) keys - wins).isLessThanOrEqualTo(mostWithoutAWinner(keys, 0.01));
    assertThat(Keys.found(filter, 0, keys)).isEqualTo(keys);
    checkCells(filter, keys);
  }
}
