package io.sketchbook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.sketchbook.contract.FrequencyContract;
import io.sketchbook.support.Bodies;
import io.sketchbook.support.Keys;
import io.sketchbook.support.StoreFixture;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The keys that a top-K reports. */
class TopKTest extends StoreFixture {
  private static final TopKSpec SMALL = TopKSpec.of(5).withMaxKeyLength(16).withCounters(1000, 4);

  @Nested
  class Contract extends FrequencyContract {
    Contract() {
      super(SMALL, SMALL.withMaxKeyLength(17));
    }

    @Override
    public Object read(FrequencySketch sketch) {
      return List.of(super.read(sketch), ((TopK) sketch).top());
    }

    @Override
    public void checkOnlyKey(FrequencySketch sketch, long count) {
      super.checkOnlyKey(sketch, count);
      assertThat(((TopK) sketch).top())
          .singleElement()
          .matches(entry -> entry.count() == count && sketch.estimate(entry.key()) == count);
    }
  }

  @Test
  void weightsRankKeysAndTiesGoByBytes() {
    TopK top = store.topK("weights", 4);
    assertThat(top.top()).isEmpty();
    top.add("a", 8);
    top.add("é", 6);
    top.add("c", 5);
    top.add("d", 10);
    top.add("b", 6);
    assertThat(top.top()).hasToString("[d=10, a=8, b=6, é=6]");
    top.add("", 1_000_000_000_000L);
    top.add("c", Long.MAX_VALUE);
    assertThat(top.top()).hasToString("[c=" + Long.MAX_VALUE + ", =1000000000000, d=10, a=8]");
  }

  @Test
  void theFirstKeyAfterAReplacementKeepsItsBytes() {
    TopK top = store.topK("hot", 4);
    top.add("old");
    store.topK("staged", 4);
    store.replace("hot", "staged");
    top.add("big", 1000);
    assertThat(top.top()).hasToString("[big=1000]");
  }

  @Test
  void aReplacementTakesTheLongerKeysThatItWasMadeFor() {
    TopK single = store.openOrCreate("hot", TopKSpec.of(4).withMaxKeyLength(8));
    TopK batched = store.open("hot", TopK.class);
    single.add("short");
    KeyBatch batch = store.topK("staged", 4).newBatch(1);
    batch.add("longer than eight");
    store.replace("hot", "staged");
    single.add("longer than eight");
    batched.addAll(batch);
    assertThat(single.top()).hasToString("[longer than eight=2]");
  }

  @Test
  void aTinyTableListsNoKeyTwice() {
    TopK top = store.openOrCreate("tiny", TopKSpec.of(16).withCounters(2, 1).withMaxKeyLength(8));
    LongStream.range(0, 20_000).forEach(i -> top.add("k" + i % 300));
    assertThat(top.top()).hasSize(16).extracting(TopK.Entry::text).doesNotHaveDuplicates();
  }

  @Test
  void keysOfEveryLengthComeBackByteForByte() {
    TopK top = store.topK("lengths", 1);
    SplittableRandom random = new SplittableRandom(1);
    long weight = 1;
    for (int length : new int[] {4096, 0, 1, 5, 6, 7, 11, 12, 13, 2083, 4095, 4096}) {
      byte[] key = new byte[length];
      random.nextBytes(key);
      weight *= 2;
      top.add(key, weight);
      assertThat(top.top()).containsExactly(new TopK.Entry(key, weight));
    }
  }

  @Test
  void aLongerKeyIsRefusedAndNothingIsCounted() {
    TopK top = store.openOrCreate("short", SMALL);
    String tooLong = "é".repeat(8) + "!";
    KeyBatch roomy = store.topK("long", 1).newBatch(2);
    roomy.add("fits");
    roomy.add(tooLong);
    for (Runnable call :
        List.<Runnable>of(
            () -> top.add(tooLong), () -> top.newBatch(1).add(tooLong), () -> top.addAll(roomy))) {
      assertThatIllegalArgumentException()
          .isThrownBy(call::run)
          .withMessageContaining("17 bytes is longer than the 16");
    }
    assertThat(top.total()).isZero();
  }

  @Test
  void aBatchWithoutTheBytesOfItsKeysIsRefused() {
    TopK top = store.openOrCreate("top", SMALL);
    KeyBatch hashes = Keys.batch(store.hyperLogLog("other"), 0, 5);
    assertThatIllegalArgumentException().isThrownBy(() -> top.addAll(hashes));
    assertThat(top.total()).isZero();
  }

  @ParameterizedTest
  @ValueSource(ints = {Integer.MIN_VALUE, -1, 0, Integer.MAX_VALUE})
  void anOddKIsRefused(int k) throws IOException {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> store.topK("odd", k))
        .withMessageContaining("k is " + k);
    assertThat(filesIn(directory)).isEmpty();
  }

  @Test
  void severalAreReadTogetherUnchangedAndMergeToTheSame() throws IOException {
    List<TopK> minutes = new ArrayList<>();
    for (int minute = 0; minute < 5; minute++) {
      TopK top = store.topK("minute " + minute, 2);
      top.add("steady", 10);
      top.add("burst " + minute, 20 + minute);
      top.add("noise " + minute, 15);
      minutes.add(top);
    }
    ByteBuffer before = Bodies.of(fileOf("minute 0"));
    assertThat(TopK.topOf(minutes)).hasToString("[steady=50, burst 4=24]");
    assertThat(TopK.topOf(List.of())).isEmpty();

    TopK merged = store.topK("merged", 2);
    minutes.forEach(merged::merge);
    assertThat(merged.top()).isEqualTo(TopK.topOf(minutes));
    minutes.forEach(merged::merge);
    assertThat(merged.top()).hasToString("[steady=100, burst 4=48]");
    assertThat(Bodies.of(fileOf("minute 0"))).isEqualTo(before);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> merged.merge(store.topK("wider", 3)))
        .withMessageContaining("k is 3 in the source and 2 in the target");
  }
}
