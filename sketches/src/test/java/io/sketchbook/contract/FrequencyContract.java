package io.sketchbook.contract;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.sketchbook.FrequencySketch;
import io.sketchbook.FrequencySpec;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeyForm;
import io.sketchbook.format.KeyHash;
import io.sketchbook.support.Bodies;
import io.sketchbook.support.KeyShape;
import io.sketchbook.support.KeyViews;
import io.sketchbook.testkit.ThisProcess;
import io.sketchbook.testkit.Threads;
import java.io.IOException;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What Count-Min and top-K share: forms of key, weights, batches and saturation. */
public abstract class FrequencyContract extends SketchContract<FrequencySketch> {
  private final FrequencySpec<?> spec;

  public FrequencyContract(FrequencySpec<?> spec, FrequencySpec<?> otherSpec) {
    super(spec, otherSpec);
    this.spec = spec;
  }

  /** The calls for one form of key: count once, count five times, and estimate. */
  record Form(String name, Call add, Call addFive, Call estimate) {
    @Override
    public String toString() {
      return name;
    }
  }

  interface Call {
    long on(FrequencySketch sketch, KeyViews key);
  }

  static List<Form> forms() {
    return List.of(
        new Form(
            "String",
            (s, k) -> s.add(k.text),
            (s, k) -> s.add(k.text, 5),
            (s, k) -> s.estimate(k.text)),
        new Form(
            "long",
            (s, k) -> s.add(k.number),
            (s, k) -> s.add(k.number, 5),
            (s, k) -> s.estimate(k.number)),
        new Form(
            "byte[]",
            (s, k) -> s.add(k.array),
            (s, k) -> s.add(k.array, 5),
            (s, k) -> s.estimate(k.array)),
        new Form(
            "byte[] slice",
            (s, k) -> s.add(k.padded, 3, 8),
            (s, k) -> s.add(k.padded, 3, 8, 5),
            (s, k) -> s.estimate(k.padded, 3, 8)),
        new Form(
            "heap ByteBuffer",
            (s, k) -> s.add(k.heap),
            (s, k) -> s.add(k.heap, 5),
            (s, k) -> s.estimate(k.heap)),
        new Form(
            "direct ByteBuffer",
            (s, k) -> s.add(k.direct),
            (s, k) -> s.add(k.direct, 5),
            (s, k) -> s.estimate(k.direct)),
        new Form(
            "DirectBuffer",
            (s, k) -> s.add(k.agrona),
            (s, k) -> s.add(k.agrona, 5),
            (s, k) -> s.estimate(k.agrona)),
        new Form(
            "DirectBuffer slice",
            (s, k) -> s.add(k.paddedAgrona, 3, 8),
            (s, k) -> s.add(k.paddedAgrona, 3, 8, 5),
            (s, k) -> s.estimate(k.paddedAgrona, 3, 8)),
        new Form(
            "BytesStore",
            (s, k) -> s.add(k.chronicle),
            (s, k) -> s.add(k.chronicle, 5),
            (s, k) -> s.estimate(k.chronicle)),
        new Form(
            "BytesStore slice",
            (s, k) -> s.add(k.paddedChronicle, 3, 8),
            (s, k) -> s.add(k.paddedChronicle, 3, 8, 5),
            (s, k) -> s.estimate(k.paddedChronicle, 3, 8)));
  }

  @Override
  public final void write(FrequencySketch sketch, int step) {
    sketch.add(step, step + 1);
  }

  @Override
  public Object read(FrequencySketch sketch) {
    return LongStream.range(0, 40).map(sketch::estimate).boxed().toList();
  }

  /** Checks whatever a kind keeps of its only key. */
  public void checkOnlyKey(FrequencySketch sketch, long count) {
    assertThat(sketch.total()).isEqualTo(count);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("forms")
  void theSameBytesAreTheSameKeyInEveryFormAndAllocateNothing(Form form) {
    FrequencySketch sketch = sketch("forms");
    KeyViews key = KeyViews.of(1);
    assertThat(form.add.on(sketch, key)).isOne();
    assertThat(form.addFive.on(sketch, key)).isEqualTo(6);
    assertThat(sketch.estimateHash(KeyHash.of(key.array))).isEqualTo(6);
    for (Form other : forms()) {
      assertThat(other.estimate.on(sketch, key)).as(other.name).isEqualTo(6);
      assertThat(other.estimate.on(sketch, KeyViews.of(2))).as(other.name).isZero();
    }
    checkOnlyKey(sketch, 6);
    assertThat(
            ThisProcess.steadyAllocation(
                n -> {
                  form.add.on(sketch, KeyViews.of(n));
                  form.addFive.on(sketch, KeyViews.of(n));
                  form.estimate.on(sketch, KeyViews.of(n));
                }))
        .isZero();
  }

  @Test
  void batchesOfEveryFormCountAsSingleCallsAndAllocateNothing() {
    FrequencySketch sketch = sketch("batched");
    List<KeyShape> shapes = KeyShape.all().stream().filter(s -> s.form() != KeyForm.HASH).toList();
    KeyBatch batch = sketch.newBatch(30 * shapes.size());
    long[] results = new long[batch.capacity()];
    for (int i = 0; !batch.isFull(); i++) {
      shapes.get(i % shapes.size()).append().accept(batch, 1);
    }
    sketch.addAll(batch);
    sketch.estimateAll(batch, results);
    assertThat(results).containsOnly(batch.size());
    checkOnlyKey(sketch, batch.size());
    assertThat(
            ThisProcess.steadyAllocation(
                n -> {
                  if (batch.isFull()) {
                    sketch.addAll(batch);
                    sketch.estimateAll(batch, results);
                    batch.clear();
                  }
                  shapes.get((int) (n % shapes.size())).append().accept(batch, n);
                }))
        .isZero();
  }

  @ParameterizedTest
  @ValueSource(longs = {1, 1L << 32, (1L << 32) + 1, Long.MAX_VALUE})
  void countsStopAtTheMaximum(long more) {
    FrequencySketch sketch = sketch("full");
    assertThat(sketch.add("key", Long.MAX_VALUE)).isEqualTo(Long.MAX_VALUE);
    assertThat(sketch.add("key", more)).isEqualTo(Long.MAX_VALUE);
    assertThat(sketch.estimate("key")).isEqualTo(Long.MAX_VALUE);
    assertThat(sketch.add("other", 3)).isEqualTo(3);
    assertThat(sketch.total()).isEqualTo(Long.MAX_VALUE);
  }

  @Test
  void aNegativeCountIsRefusedAndZeroChangesNothing() throws IOException {
    FrequencySketch sketch = sketch("odd");
    assertThatIllegalArgumentException()
        .isThrownBy(() -> sketch.add("key", -1))
        .withMessageContaining("count is -1");
    assertThat(sketch.add("key", 0)).isZero();
    sketch("empty");
    assertThat(Bodies.of(fileOf("odd"))).isEqualTo(Bodies.of(fileOf("empty")));
  }

  @Test
  void racingWeightedAddsAreNeverUnderCounted() throws Exception {
    FrequencySketch sketch = sketch("raced");
    Threads.run(
        4, thread -> LongStream.range(0, 60_000).forEach(i -> sketch.add(i % 3, thread + 1)));
    assertThat(LongStream.range(0, 3).map(sketch::estimate)).allMatch(count -> count >= 200_000);
    assertThat(sketch.total()).isEqualTo(600_000);
  }

  private FrequencySketch sketch(String name) {
    return store.openOrCreate(name, spec);
  }
}
