package io.sketchbook;

import static io.sketchbook.KeyForm.BYTES;
import static io.sketchbook.KeyForm.HASH;
import static io.sketchbook.KeyForm.LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.sketchbook.format.KeyHash;
import io.sketchbook.support.KeyViews;
import io.sketchbook.testkit.ChildJvm;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class ImmutableFilterBuilderTest {
  @Test
  void everyFormOfAKeyGivesTheSameFilter() {
    KeyViews key = KeyViews.of(7);
    KeyBatch batch = new KeyBatch(1);
    batch.add(key.text);
    ByteBuffer expected = builder().add(key.text).build();
    assertThat(ImmutableFilter.wrap(expected).mightContain(key.array)).isTrue();
    assertThat(
            List.of(
                builder().add(new Key().add(key.text)),
                builder().add(key.array),
                builder().add(key.padded, 3, 8),
                builder().add(key.heap),
                builder().add(key.direct),
                builder().add(key.agrona),
                builder().add(key.paddedAgrona, 3, 8),
                builder().add(key.chronicle),
                builder().add(key.paddedChronicle, 3, 8),
                builder().addAll(batch)))
        .extracting(ImmutableFilter.Builder::build)
        .containsOnly(expected);
    assertThat(builder().add(new UUID(1, 2)).build())
        .isEqualTo(builder().add(ByteBuffer.allocate(16).putLong(1).putLong(2).flip()).build());
  }

  @Test
  void aFilterRecordsTheFormsOfItsKeys() {
    KeyViews key = KeyViews.of(7);
    KeyBatch batch = new KeyBatch(1);
    batch.add(key.number);
    Map.of(
            builder().add(key.text), Set.of(BYTES),
            builder().add(key.number), Set.of(LONG),
            builder().add(new Key().add(key.number)), Set.of(LONG),
            builder().addAll(batch), Set.of(LONG),
            builder().addHash(KeyHash.of(key.text)), Set.of(HASH),
            builder().add(key.text).addAll(batch), Set.of(BYTES, LONG))
        .forEach(
            (builder, forms) -> {
              ImmutableFilter filter = ImmutableFilter.wrap(builder.build());
              assertThat(filter.keyForms()).isEqualTo(forms);
              assertThat(filter.mightContain(key.array)).isTrue();
              assertThat(filter.count()).isOne();
            });
  }

  @Test
  void aFilterOfNoKeysFindsNone() {
    ImmutableFilter empty = ImmutableFilter.wrap(ImmutableFilter.builder(0.1).build());
    KeyBatch batch = new KeyBatch(1000);
    LongStream.range(0, 1000).forEach(batch::add);
    assertThat(LongStream.range(0, 1000)).noneMatch(empty::mightContain);
    assertThat(empty.mightContainAll(batch, new boolean[1000])).isZero();
    assertThat(empty.keyForms()).isEmpty();
    assertThat(empty.count()).isZero();
    assertThat(empty.expectedFpp()).isZero();
  }

  /** The first hash is 0, which is also the mark of an empty slot in the builder. */
  @Test
  void aBuilderKeepsItsKeysAndLeavesEarlierFiltersAlone() {
    ImmutableFilter.Builder builder = builder();
    ImmutableFilter first = ImmutableFilter.wrap(builder.addHash(0).addHash(0).build());
    for (long keys = 1; keys <= 300; keys++) {
      ByteBuffer bytes = builder.build();
      assertThat(builder.build()).isEqualTo(bytes);
      ImmutableFilter filter = ImmutableFilter.wrap(bytes);
      assertThat(filter.count()).isEqualTo(keys);
      assertThat(LongStream.range(0, keys).allMatch(filter::mightContainHash)).isTrue();
      builder.addHash(keys).addHash(0);
    }
    assertThat(LongStream.range(0, 300).filter(first::mightContainHash)).containsExactly(0L);
  }

  @Test
  void aRateOutOfRangeIsRefused() {
    for (double fpp : new double[] {0, -0.01, 9e-10, 0.11, 1, Double.NaN}) {
      assertThatIllegalArgumentException()
          .isThrownBy(() -> ImmutableFilter.builder(fpp))
          .withMessage("fpp is %s, but must be from 1e-9 to 0.1", fpp);
    }
  }

  /**
   * The builder has only just split its buckets at this size, and so has the most room to spare.
   */
  @Test
  @Tag("slow")
  void aBuildTakes32BytesForEachDistinctKey() throws Exception {
    buildInATightHeap(525_000, 5);
  }

  @Test
  @Tag("stress")
  void twoHundredMillionKeysBuild() throws Exception {
    buildInATightHeap(200_000_000, 1);
  }

  private static void buildInATightHeap(long keys, int rounds) throws Exception {
    long spare = 3 << 20; // The young generation, and what the JVM itself keeps.
    List<String> heap = List.of("-Xmx" + (32 * keys + spare), "-Xmn2m");
    try (ChildJvm child = ChildJvm.start(heap, Build.class, keys, rounds)) {
      assertThat(child.finish()).containsExactly(keys + " keys, " + keys + " found");
    }
  }

  private static ImmutableFilter.Builder builder() {
    return ImmutableFilter.builder(1e-9);
  }

  static final class Build {
    public static void main(String[] args) {
      long keys = Long.parseLong(args[0]);
      ImmutableFilter.Builder builder = builder();
      for (int round = Integer.parseInt(args[1]); round > 0; round--) {
        LongStream.range(0, keys).forEach(builder::add);
      }
      ImmutableFilter filter = ImmutableFilter.wrap(builder.build());
      long found = LongStream.range(0, keys).filter(filter::mightContain).count();
      System.out.println(filter.count() + " keys, " + found + " found");
    }
  }
}
