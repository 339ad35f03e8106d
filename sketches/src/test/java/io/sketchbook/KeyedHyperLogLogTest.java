package io.sketchbook;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import io.sketchbook.contract.SketchContract;
import io.sketchbook.support.Keys;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.support.Visits;
import io.sketchbook.testkit.ThisProcess;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Each call of a keyed HyperLogLog, with each form of name and key, and what it refuses. */
class KeyedHyperLogLogTest extends StoreFixture {
  private static final Bounds NOTHING = new Bounds(0, 0, 0);
  private static final String LONGEST = "é".repeat(KeyedHyperLogLogSpec.MAX_GROUP_LENGTH / 2);

  private KeyedHyperLogLog sketch;

  @BeforeEach
  void createSketch() {
    sketch = store.keyedHyperLogLog("visitors");
  }

  @Test
  void anEmptySketchHasNoGroups() {
    assertThat(sketch.spec()).isEqualTo(KeyedHyperLogLogSpec.of(14));
    assertThat(List.of(sketch.bounds(""), sketch.bounds(0), sketch.totalBounds()))
        .containsOnly(NOTHING);
    assertThat(sketch.top(3)).isEmpty();
    assertThat(sketch.groupForms()).isEmpty();
    assertThat(DistinctCounts.unionOf(List.of()).totalBounds()).isEqualTo(NOTHING);
  }

  @Test
  void everyFormOfANameOrKeyIsItsBytes() {
    String text = "12345678";
    long number = ByteBuffer.wrap(text.getBytes(UTF_8)).order(LITTLE_ENDIAN).getLong();
    sketch.add(text, text);
    sketch.add(text, number);
    sketch.add(number, text);
    sketch.add(number, number);
    sketch.add(new Key().add(text), new Key().add(number));
    KeyBatch both = sketch.newBatch(5);
    both.add(text);
    both.add(number);
    both.add(("<" + text).getBytes(UTF_8), 1, 8);
    both.add(ByteBuffer.allocateDirect(8).put(text.getBytes(UTF_8)).flip());
    both.add(new Key().add(number));
    sketch.addAll(both, both);

    assertThat(Visits.counts(sketch)).containsExactly(entry(text, 1L));
    assertThat(sketch.estimate(number)).isOne();
    assertThat(sketch.estimate(new Key().add(text))).isOne();
    assertThat(sketch.unionBounds(both)).isEqualTo(new Bounds(1, 1, 1));
  }

  @Test
  void theFormsOfNamesAndKeysAreKeptApartAndPassIntoMerges() {
    sketch.add(7, "key");
    KeyedHyperLogLog other = store.keyedHyperLogLog("other");
    other.addAll(batchOf("page"), Keys.batch(store.hyperLogLog("plain"), 0, 1));
    assertThat(sketch.groupForms()).isEqualTo(other.keyForms()).hasSize(1);
    assertThat(sketch.keyForms()).isEqualTo(other.groupForms()).isNotEqualTo(other.keyForms());
    sketch.merge(other);
    assertThat(sketch.groupForms()).isEqualTo(sketch.keyForms()).hasSize(2);
  }

  @Test
  void namesAreKeptWholeAndToldApart() {
    List<String> names = List.of("", "\0", "\0".repeat(8), "\0".repeat(9), "a", "a\0", LONGEST);
    for (int i = 0; i < names.size(); i++) {
      fill(names.get(i), 0, names.size() - i);
    }
    assertThat(sketch.top(99)).extracting(KeyCount::text).isEqualTo(names);
    assertThat(names).map(sketch::estimate).containsExactly(7L, 6L, 5L, 4L, 3L, 2L, 1L);
  }

  @Test
  void aNameOfSeveralPartsIsNotTheirConcatenation() {
    Key name = new Key().add("a").add("b");
    sketch.add(name, name);
    assertThat(sketch.estimate(name)).isOne();
    assertThat(sketch.estimate("ab")).isZero();
    assertThat(sketch.top(1).get(0).key()).isEqualTo(name.toByteArray());
  }

  @Test
  void aKeyInSeveralGroupsCountsOnceInTheirUnion() {
    fill("a", 0, 30);
    fill("b", 20, 50);
    fill("c", 45, 60);
    assertThat(sketch.estimateUnion(List.of("a", "b", "a", "unknown"))).isEqualTo(50);
    assertThat(sketch.unionBounds(batchOf("b", "c"))).isEqualTo(new Bounds(40, 40, 40));
    assertThat(sketch.unionBounds(List.of())).isEqualTo(NOTHING);
    assertThat(sketch.totalBounds().estimate()).isEqualTo(60);
  }

  @Test
  void topBreaksTiesByUnsignedBytes() {
    List.of("é", "z", "a").forEach(name -> fill(name, 0, 2));
    fill("most", 0, 3);
    assertThat(sketch.top(3)).hasToString("[most=3, a=2, z=2]");
    assertThat(sketch.top(Integer.MAX_VALUE)).hasSize(4);
    assertThat(sketch.top(0)).isEmpty();
  }

  @Test
  void anActionMayUseTheSketch() {
    fill("a", 0, 1);
    sketch.forEach(group -> sketch.add(group.text(), sketch.estimate(group.text())));
    assertThat(sketch.estimate("a")).isEqualTo(2);
  }

  @Test
  void aUnionOfSketchesShowsLaterAddsAndFollowsAReplacement() {
    KeyedHyperLogLog other = store.keyedHyperLogLog("other", 12);
    DistinctCounts union = DistinctCounts.unionOf(List.of(sketch, other, sketch));
    fill("page", 0, 5);
    other.add("page", 4);
    other.add("page", 5);
    assertThat(union.top(2)).hasToString("[page=6]");
    store.keyedHyperLogLog("staged").add("new", 1);
    store.replace("visitors", "staged");
    assertThat(union.top(2)).hasToString("[page=2, new=1]");
  }

  @Test
  void badInputIsRefusedByItsCauseAndAddsNothing() {
    String tooLong = LONGEST + "x";
    KeyBatch hashesOnly = new KeyBatch(1);
    hashesOnly.add("page");
    assertRefused(() -> sketch.add(tooLong, 1), "4097", "4096");
    assertRefused(() -> sketch.add(new Key().add(tooLong), new Key().add(1)), "4097", "4096");
    assertRefused(() -> sketch.addAll(batchOf("a", tooLong), batchOf("a", "b")), "4097", "4096");
    assertRefused(() -> sketch.addAll(batchOf("a", "b"), batchOf("a")), "2 groups for 1 keys");
    assertRefused(() -> sketch.addAll(hashesOnly, hashesOnly), "newBatch");
    assertRefused(() -> sketch.unionBounds(hashesOnly), "newBatch");
    assertRefused(() -> sketch.add(new Key(), new Key().add(1)), "part");
    assertRefused(() -> sketch.add(new Key().add(1), new Key()), "part");
    assertRefused(() -> sketch.top(-1), "n is -1");
    assertRefused(() -> KeyedHyperLogLogSpec.of(2), "precision is 2");
    assertRefused(() -> KeyedHyperLogLogSpec.of(25), "precision is 25");
    assertThatThrownBy(() -> sketch.add(null, 1L))
        .isInstanceOf(NullPointerException.class)
        .hasMessage("group");
    assertThat(sketch.top(1)).isEmpty();
    assertThat(sketch.estimate(tooLong)).isZero();
  }

  @Test
  void sketchesThatDoNotFitAreRefusedShowingBothValues() {
    KeyedHyperLogLog coarse = store.keyedHyperLogLog("coarse", 12);
    KeyedHyperLogLog seeded = store.openOrCreate("seeded", sketch.spec().withSeed(7));
    coarse.add(1, 1);
    seeded.add(1, 1);
    store.hyperLogLog("plain").add(1);
    assertRefused(() -> sketch.merge(coarse), "precision is 12 in the source and 14 in the target");
    assertRefused(() -> sketch.merge(seeded), "seed is 7");
    assertRefused(() -> DistinctCounts.unionOf(List.of(sketch, seeded)), "seed is 7");
    assertRefused(() -> store.merge("visitors", List.of("plain")), "hll", "keyed-hll");
    assertThat(sketch.top(1)).isEmpty();
  }

  @Test
  void aWalkFailsIfItsSketchIsReplacedByOneOfAnotherSeed() {
    Visits.add(sketch, 0, 20_000);
    store.openOrCreate("staged", sketch.spec().withSeed(7));
    assertThatIllegalStateException()
        .isThrownBy(
            () ->
                sketch.forEach(
                    group -> {
                      if (sketch.spec().seed() == 0) {
                        store.replace("visitors", "staged");
                      }
                    }))
        .withMessageContaining("another seed");
  }

  /** Each call creates a group, and brings another nearer to its next block. */
  @Tag("slow")
  @Test
  void addsAllocateNothingEvenWhenTheyCreateGroups() {
    String[] names = IntStream.range(0, 20_000).mapToObj(n -> "홍길동" + n).toArray(String[]::new);
    Key name = new Key();
    KeyBatch groups = sketch.newBatch(2);
    KeyBatch keys = new KeyBatch(2);
    assertThat(
            List.<LongConsumer>of(
                n -> sketch.add(names[(int) n], "key"),
                n -> sketch.add(names[(int) n % 7], n),
                n -> sketch.add(n, n),
                n -> sketch.add(-n, names[(int) n]),
                n -> sketch.add(name.clear().add(n).add(n), name),
                n -> {
                  groups.clear();
                  keys.clear();
                  groups.add(n << 32);
                  groups.add("busy");
                  keys.add(n);
                  keys.add(n);
                  sketch.addAll(groups, keys);
                }))
        .map(ThisProcess::steadyAllocation)
        .containsOnly(0L);
  }

  private void fill(String group, long from, long to) {
    LongStream.range(from, to).forEach(key -> sketch.add(group, key));
  }

  private KeyBatch batchOf(String... names) {
    KeyBatch batch = sketch.newBatch(names.length);
    Stream.of(names).forEach(batch::add);
    return batch;
  }

  private static void assertRefused(ThrowingCallable call, String... message) {
    assertThatIllegalArgumentException().isThrownBy(call).withMessageContainingAll(message);
  }

  @Nested
  class Lifecycle extends SketchContract<KeyedHyperLogLog> {
    Lifecycle() {
      super(KeyedHyperLogLogSpec.of(10), KeyedHyperLogLogSpec.of(11));
    }

    @Override
    public void write(KeyedHyperLogLog subject, int step) {
      subject.add(step % 3, step);
    }

    @Override
    public Object read(KeyedHyperLogLog subject) {
      return List.of(subject.bounds(0), subject.top(3));
    }
  }
}
