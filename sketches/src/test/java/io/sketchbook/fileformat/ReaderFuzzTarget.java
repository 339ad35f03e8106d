package io.sketchbook.fileformat;

import static io.sketchbook.support.Specimen.NAME;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.sketchbook.BloomFilter;
import io.sketchbook.CountMin;
import io.sketchbook.CountingBloomFilter;
import io.sketchbook.FingerprintSet;
import io.sketchbook.FrequencySketch;
import io.sketchbook.HashRing;
import io.sketchbook.HyperLogLog;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeyedHyperLogLog;
import io.sketchbook.MembershipFilter;
import io.sketchbook.ScalableBloomFilter;
import io.sketchbook.Sketch;
import io.sketchbook.SketchFullException;
import io.sketchbook.SketchStore;
import io.sketchbook.SlidingHyperLogLog;
import io.sketchbook.SlidingTopK;
import io.sketchbook.TopK;
import io.sketchbook.format.SketchFormatException;
import io.sketchbook.support.Golden;
import io.sketchbook.support.Keys;
import io.sketchbook.support.Snapshots;
import io.sketchbook.support.Specimen;
import io.sketchbook.testkit.ChildJvm;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.LongStream;
import org.agrona.IoUtil;
import org.assertj.core.util.Throwables;

/**
 * Gives a {@link Mutant} to a store, and throws unless the result is a format error or a sketch on
 * which every call works. jqwik drives it through {@link #main}, and Jazzer through its own hooks.
 * Under Jazzer, each recipe also makes an {@link ImmutableMutant}.
 */
public final class ReaderFuzzTarget {
  static final String WORKS = "works";
  static final String REFUSED = "refused";

  private static final String COPY = "copy";
  private static final int KEYS = 40;

  private static Path directory;

  private ReaderFuzzTarget() {}

  public static void fuzzerInitialize() throws IOException {
    directory = Files.createTempDirectory("sketchbook-fuzz");
  }

  public static void fuzzerTestOneInput(byte[] recipe) throws IOException {
    ImmutableMutant.outcomeOf(recipe);
    outcomeOf(recipe);
  }

  public static void fuzzerTearDown() {
    IoUtil.delete(directory.toFile(), false);
  }

  /** Answers each recipe, in hex, with its outcome. Any other end is the end of the process. */
  public static void main(String[] args) throws IOException {
    directory = Path.of(args[0]);
    while (true) {
      byte[] recipe = HexFormat.of().parseHex(ChildJvm.receive());
      FutureTask<String> trial = new FutureTask<>(() -> outcomeOf(recipe));
      new Thread(trial).start();
      try {
        System.out.println(trial.get(30, TimeUnit.SECONDS));
      } catch (ExecutionException | InterruptedException | TimeoutException e) {
        System.err.println(Throwables.getStackTrace(e));
        Runtime.getRuntime().halt(1);
      }
    }
  }

  private static String outcomeOf(byte[] recipe) throws IOException {
    Mutant mutant = new Mutant(recipe);
    try (SketchStore store = Specimen.timeless(directory).open()) {
      store.names().forEach(store::delete);
      try {
        if (mutant.isSnapshot()) {
          restore(store, mutant.bytes());
        } else {
          Files.write(directory.resolve(NAME + ".sketch"), mutant.bytes());
          store.verify(NAME);
        }
      } catch (SketchFormatException e) {
        assertThat(e).hasMessageContaining(mutant.isSnapshot() ? "snapshot" : NAME);
        assertThat(store.names()).hasSize(mutant.isSnapshot() ? 0 : 1);
        useDespiteDamage(store);
        return REFUSED;
      }
      try {
        use(store);
      } catch (SketchFormatException e) {
        // A cursor that is a little too low passes verify, and then adds overwrite links.
        if (mutant.specimen != Specimen.KEYED_HLL) {
          throw e;
        }
        assertThat(e).hasMessageContaining(directory.getFileName().toString());
        return REFUSED;
      }
      return WORKS;
    }
  }

  private static void restore(SketchStore store, byte[] snapshot) {
    store.restore(NAME, new ByteArrayInputStream(snapshot));
    assertThat(catchThrowable(() -> SketchStore.verifySnapshot(new ByteArrayInputStream(snapshot))))
        .as("the verdict on a snapshot that could be restored")
        .isNull();
  }

  /** Opening does not read every cell, so whoever skips verify meets the damage in some call. */
  private static void useDespiteDamage(SketchStore store) {
    if (!store.names().isEmpty()) {
      assertThatThrownBy(() -> use(store)).isInstanceOf(SketchFormatException.class);
      if (catchThrowable(() -> store.open(NAME, KeyedHyperLogLog.class)) == null) {
        KeyedHyperLogLog groups = store.open(NAME, KeyedHyperLogLog.class);
        for (Runnable call : callsOn(groups, store.openOrCreate(COPY, groups.spec()))) {
          assertThat(catchThrowable(call::run))
              .matches(e -> e == null || e instanceof SketchFormatException);
        }
      }
    }
  }

  private static void use(SketchStore store) {
    Sketch sketch = store.open(NAME, Sketch.class);
    assertThat(sketch.spec().toString()).startsWith(sketch.spec().kind());
    // A set is below its size hint if a maximum size once kept it there.
    assertThat(sketch.sizeInBytes())
        .isGreaterThanOrEqualTo(
            sketch instanceof FingerprintSet ? 528_384 : sketch.spec().sizeInBytes());
    Sketch copy = Snapshots.restore(store, COPY, Snapshots.of(store, NAME));
    assertThat(copy.keyForms()).isEqualTo(sketch.keyForms());
    assertThat(copy.mayHaveLostAdds()).isEqualTo(sketch.mayHaveLostAdds());
    try {
      if (sketch instanceof MembershipFilter filter) {
        use(filter, copy);
      } else if (sketch instanceof HyperLogLog counter) {
        use(counter, (HyperLogLog) copy);
      } else if (sketch instanceof SlidingHyperLogLog counter) {
        Keys.add(counter, 0, KEYS);
        Specimen.assertHolds(Specimen.add(counter, 5000, 5000 + KEYS), 5000, 5000 + KEYS);
        assertThat(counter.estimate()).isPositive();
      } else if (sketch instanceof FrequencySketch frequencies) {
        use(frequencies, copy);
      } else if (sketch instanceof KeyedHyperLogLog groups) {
        callsOn(groups, (KeyedHyperLogLog) copy).forEach(Runnable::run);
        Specimen.assertHolds(groups, 5000, 5000 + KEYS);
      } else {
        use((HashRing) sketch);
      }
    } catch (SketchFullException e) {
      assertThat(sketch).as("what may be full").isInstanceOf(MembershipFilter.class);
    }
    store.verify(NAME);
  }

  private static void use(MembershipFilter filter, Sketch copy) {
    assertThat(filter.spec().predictedFpp()).isBetween(0.0, 1.0);
    assertThat(filter.expectedFpp()).isBetween(0.0, 1.0);
    assertThat(filter.approximateCount()).isNotNegative();
    Specimen.assertHolds(Specimen.add(filter, 5000, 5000 + KEYS), 5000, 5000 + KEYS);
    // Enough to make the golden scalable filter grow.
    int keys = filter instanceof ScalableBloomFilter ? 1500 : KEYS;
    Keys.add(filter, 0, keys);
    assertThat(Keys.found(filter, 0, keys)).isEqualTo(keys);
    if (filter instanceof BloomFilter bloom) {
      bloom.merge((BloomFilter) copy);
    } else if (filter instanceof CountingBloomFilter counting) {
      assertThat(counting.remove(0)).isTrue();
      assertThat(counting.removeAll(Keys.batch(filter, 1, 2), new boolean[1])).isOne();
      counting.merge((CountingBloomFilter) copy);
    } else if (filter instanceof FingerprintSet set) {
      use(set, (FingerprintSet) copy);
    }
  }

  private static void use(FingerprintSet set, FingerprintSet copy) {
    assertThat(set.health().fullness()).isNotNegative();
    assertThat(List.of(set.remove(0), set.mightContain(0))).containsExactly(true, false);
    set.merge(copy);
    // Enough to need a successor.
    set.addAll(Keys.batch(set, 0, 52_000));
    assertThat(Keys.found(set, 0, 52_000)).isEqualTo(52_000);
    assertThat(set.sizeInBytes()).isLessThan(16 << 20);
  }

  private static void use(HyperLogLog counter, HyperLogLog copy) {
    Keys.add(counter, 0, KEYS);
    Specimen.add(counter, 5000, 5000 + KEYS).merge(copy);
    Specimen.assertHolds(counter, 5000, 5000 + KEYS);
    assertThat(counter.estimate()).isPositive();
  }

  private static void use(FrequencySketch sketch, Sketch copy) {
    KeyBatch batch = sketch.newBatch(KEYS);
    LongStream.range(0, KEYS).forEach(batch::add);
    sketch.addAll(batch);
    sketch.add(0L, 1000);
    if (sketch instanceof TopK topK) {
      topK.merge((TopK) copy);
      assertThat(topK.top()).hasSizeLessThanOrEqualTo(topK.spec().k()).doesNotHaveDuplicates();
    } else if (sketch instanceof SlidingTopK topK) {
      assertThat(topK.top())
          .hasSizeLessThanOrEqualTo(topK.spec().plain().k())
          .doesNotHaveDuplicates();
    } else if (sketch instanceof CountMin counts && !counts.spec().isConservative()) {
      counts.merge((CountMin) copy);
    }
    long[] estimates = new long[KEYS];
    sketch.estimateAll(batch, estimates);
    assertThat(LongStream.of(estimates).min().orElseThrow()).isPositive();
    assertThat(sketch.bounds(sketch.estimate(0L)).estimate()).isGreaterThan(1000);
    assertThat(sketch.total()).isGreaterThan(1000);
  }

  /** Between them, the calls follow every link that a {@link Mutant} aims at. */
  private static List<Runnable> callsOn(KeyedHyperLogLog groups, KeyedHyperLogLog other) {
    KeyBatch names = groups.newBatch(2 * Golden.KEYS);
    for (int n = 0; n < Golden.KEYS; n++) {
      names.add(Specimen.sharedGroup(n));
      names.add(Specimen.key(n));
    }
    return List.of(
        () -> groups.unionBounds(names),
        () -> groups.top(3),
        () -> other.merge(groups),
        () -> groups.addAll(names, names),
        () -> Specimen.add(groups, 0, Golden.KEYS),
        () -> Specimen.add(groups, 5000, 5000 + KEYS),
        () -> groups.merge(other));
  }

  private static void use(HashRing ring) {
    List<String> nodes = ring.nodes();
    for (long key = 0; key < KEYS; key++) {
      assertThat(ring.nodesFor(key, nodes.size()))
          .startsWith(ring.nodeFor(key))
          .hasSameElementsAs(nodes);
    }
    assertThat(ring.spec().shares()).containsOnlyKeys(nodes);
    assertThat(ring.addNode("newcomer", ring.spec().weights().get(nodes.get(0)))).isTrue();
    assertThat(ring.removeNode(nodes.get(0))).isTrue();
  }
}
