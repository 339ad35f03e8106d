package io.sketchbook;

import io.sketchbook.format.SketchFormatException;
import io.sketchbook.format.internal.Require;
import io.sketchbook.internal.distinct.DistinctUnion;
import io.sketchbook.internal.distinct.HyperLogLogKernel;
import io.sketchbook.internal.file.StoreDirectory;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.store.Handle;
import io.sketchbook.internal.store.KernelFactory;
import io.sketchbook.internal.store.SnapshotCodec;
import io.sketchbook.internal.store.Store;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.LocalFileSystems;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.BiPredicate;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A directory of named sketches, which any number of threads and processes on one host may share.
 *
 * <pre>{@code
 * try (SketchStore store = SketchStore.open(Path.of("sketches"))) {
 *   BloomFilter seen = store.bloom("urls", 100_000_000, 0.01);
 *   boolean first = seen.add("https://example.com/");
 * }
 * }</pre>
 *
 * <p>The shorthands, such as {@link #bloom}, open an existing sketch of their kind if it meets the
 * request: it has at least that capacity and at most that error, whatever its seed and limits. So a
 * program still starts after its sketch was replaced by a larger one. {@link #openOrCreate}
 * requires exactly the same parameters.
 *
 * <p>A name is any text of 1 to 512 bytes in UTF-8. Asking for a sketch that is already mapped is
 * cheap, and its handle need not be closed: closing the store closes them all. After that, calls
 * that use a sketch or list names throw {@link IllegalStateException}.
 */
public final class SketchStore implements AutoCloseable {
  private static final int DEFAULT_MAX_MAPPED = 16_384;

  private final Store store;
  private final SpecCache specs = new SpecCache();

  private SketchStore(Store store) {
    this.store = store;
  }

  /**
   * Opens a store for reading and writing, and creates its directory if needed.
   *
   * @param directory the store's directory, on a local file system
   * @return the store, which the caller should close
   * @throws IllegalArgumentException if the path is not on the default file system
   * @throws UncheckedIOException if the directory cannot be created or written, or is on a network
   *     file system
   */
  public static SketchStore open(Path directory) {
    return builder(directory).open();
  }

  /**
   * Opens an existing store for reading. Nothing is ever written, so the directory may be
   * read-only, and every change throws {@link UnsupportedOperationException}.
   *
   * @param directory the store's directory
   * @return the store, which the caller should close
   * @throws IllegalArgumentException if the path is not on the default file system
   * @throws UncheckedIOException if the directory does not exist or cannot be read
   */
  public static SketchStore openReadOnly(Path directory) {
    return builder(directory).readOnly().open();
  }

  /**
   * Opens an empty store for a test. It never syncs, and its directory under {@code java.io.tmpdir}
   * is removed when it is closed, or else when the JVM exits.
   *
   * @return the store, which the caller should close
   * @throws UncheckedIOException if the directory cannot be created
   */
  public static SketchStore temporary() {
    return temporary(InstantSource.system());
  }

  /**
   * Opens an empty store for a test that controls the time. It never syncs, and its directory under
   * {@code java.io.tmpdir} is removed when it is closed, or else when the JVM exits.
   *
   * @param clock the clock by which keys expire
   * @return the store, which the caller should close
   * @throws UncheckedIOException if the directory cannot be created
   */
  public static SketchStore temporary(InstantSource clock) {
    WordFile.requireMappable();
    KernelFactory kernels = Kinds.kernels(clock);
    Path parent = Path.of(System.getProperty("java.io.tmpdir"));
    return new SketchStore(
        FileErrors.call(
            "make a temporary store in",
            parent,
            () -> Store.temporary(kernels, DEFAULT_MAX_MAPPED)));
  }

  /**
   * Starts to configure a store, such as one that syncs in the background.
   *
   * @param directory the store's directory
   * @return a builder with the default options
   */
  public static Builder builder(Path directory) {
    return new Builder(directory);
  }

  /**
   * Opens or creates a set that needs no sizing, and holds each key until it is removed.
   *
   * @param name the name of the set in this store
   * @return a new handle to the set
   * @throws IllegalArgumentException if the name holds another kind, or a set with a time to live
   */
  public FingerprintSet fingerprintSet(String name) {
    return openAtLeast(name, FingerprintSetSpec.of());
  }

  /**
   * Opens or creates a set that needs no sizing, and holds a key for a time after its last add.
   *
   * @param name the name of the set in this store
   * @param timeToLive from 10 milliseconds to 10 years; a key is forgotten within 5% more
   * @return a new handle to the set
   * @throws IllegalArgumentException if the name holds another kind, or a set that forgets
   *     otherwise
   */
  public FingerprintSet fingerprintSet(String name, Duration timeToLive) {
    return openAtLeast(name, FingerprintSetSpec.of(timeToLive));
  }

  /**
   * Opens or creates a Bloom filter of fixed size. An existing one is opened as it is if its
   * capacity is at least {@code expectedKeys} and its rate is at most {@code fpp}.
   *
   * @param name the sketch's name, of 1 to 512 bytes in UTF-8
   * @param expectedKeys the number of distinct keys that it must hold
   * @param fpp the highest acceptable false-positive rate, above 0 and below 1
   * @return a handle to the filter
   * @throws IllegalArgumentException if an argument is out of range, or the name holds another kind
   *     of sketch or one that falls short
   * @throws NoSuchSketchException if the store is read-only and has no such sketch
   * @throws SketchFormatException if the sketch's file is damaged, or from a later release
   * @throws UncheckedIOException if the file cannot be opened or created
   */
  public BloomFilter bloom(String name, long expectedKeys, double fpp) {
    return openAtLeast(
        name, specs.get(BloomSpec.class, () -> BloomSpec.of(expectedKeys, fpp), expectedKeys, fpp));
  }

  /**
   * Opens or creates a Bloom filter that grows as keys arrive. An existing one is opened as it is
   * if its rate is at most {@code fpp}, whatever its initial capacity and maximum size.
   *
   * @param name the sketch's name, of 1 to 512 bytes in UTF-8
   * @param initialKeys the number of distinct keys that a new filter holds before it first grows
   * @param fpp the highest acceptable false-positive rate, above 0 and below 1
   * @return a handle to the filter
   * @throws IllegalArgumentException if an argument is out of range, or the name holds another kind
   *     of sketch or one that falls short
   * @throws NoSuchSketchException if the store is read-only and has no such sketch
   * @throws SketchFormatException if the sketch's file is damaged, or from a later release
   * @throws UncheckedIOException if the file cannot be opened or created
   */
  public ScalableBloomFilter scalableBloom(String name, long initialKeys, double fpp) {
    return openAtLeast(
        name,
        specs.get(
            ScalableBloomSpec.class,
            () -> ScalableBloomSpec.of(initialKeys, fpp),
            initialKeys,
            fpp));
  }

  /**
   * Opens or creates a Bloom filter from which keys can be removed. An existing one is opened as it
   * is if its capacity is at least {@code expectedKeys} and its rate is at most {@code fpp}.
   *
   * @param name the sketch's name, of 1 to 512 bytes in UTF-8
   * @param expectedKeys the number of distinct keys that it must hold at one time
   * @param fpp the highest acceptable false-positive rate, above 0 and below 1
   * @return a handle to the filter
   * @throws IllegalArgumentException if an argument is out of range, or the name holds another kind
   *     of sketch or one that falls short
   * @throws NoSuchSketchException if the store is read-only and has no such sketch
   * @throws SketchFormatException if the sketch's file is damaged, or from a later release
   * @throws UncheckedIOException if the file cannot be opened or created
   */
  public CountingBloomFilter countingBloom(String name, long expectedKeys, double fpp) {
    return openAtLeast(
        name,
        specs.get(
            CountingBloomSpec.class,
            () -> CountingBloomSpec.of(expectedKeys, fpp),
            expectedKeys,
            fpp));
  }

  /**
   * Opens or creates a Bloom filter that forgets a key between one and one and a half windows after
   * its last add. An existing one is opened as it is if it has the same window, a capacity of at
   * least {@code keysPerWindow}, a rate of at most {@code fpp}, and at least two generations.
   *
   * @param name the sketch's name, of 1 to 512 bytes in UTF-8
   * @param keysPerWindow the most distinct keys in any one window
   * @param fpp the highest acceptable false-positive rate, above 0 and below 1
   * @param window the least time for which a key is held, from 10 milliseconds to 10 years
   * @return a handle to the filter
   * @throws IllegalArgumentException if an argument is out of range, or the name holds another kind
   *     of sketch or one that falls short
   * @throws NoSuchSketchException if the store is read-only and has no such sketch
   * @throws SketchFormatException if the sketch's file is damaged, or from a later release
   * @throws UncheckedIOException if the file cannot be opened or created
   */
  public ExpiringBloomFilter expiringBloom(
      String name, long keysPerWindow, double fpp, Duration window) {
    return openAtLeast(
        name,
        specs.get(
            ExpiringBloomSpec.class,
            () -> ExpiringBloomSpec.of(keysPerWindow, fpp, window),
            keysPerWindow,
            fpp,
            window));
  }

  /**
   * Opens or creates a distinct counter of precision 14, which takes 16 KiB and has a standard
   * error of 0.59%. An existing one is opened as it is if its precision is at least 14.
   *
   * @param name the sketch's name, of 1 to 512 bytes in UTF-8
   * @return a handle to the counter
   * @throws IllegalArgumentException if the name holds another kind of sketch or one that falls
   *     short
   * @throws NoSuchSketchException if the store is read-only and has no such sketch
   * @throws SketchFormatException if the sketch's file is damaged, or from a later release
   * @throws UncheckedIOException if the file cannot be opened or created
   */
  public HyperLogLog hyperLogLog(String name) {
    return hyperLogLog(name, HyperLogLogSpec.DEFAULT_PRECISION);
  }

  /**
   * Opens or creates a distinct counter of 2<sup>precision</sup> bytes. An existing one is opened
   * as it is if its precision is at least this one.
   *
   * @param name the sketch's name, of 1 to 512 bytes in UTF-8
   * @param precision from 3 to 24; two more halve the error, which is 0.59% at 14
   * @return a handle to the counter
   * @throws IllegalArgumentException if an argument is out of range, or the name holds another kind
   *     of sketch or one that falls short
   * @throws NoSuchSketchException if the store is read-only and has no such sketch
   * @throws SketchFormatException if the sketch's file is damaged, or from a later release
   * @throws UncheckedIOException if the file cannot be opened or created
   */
  public HyperLogLog hyperLogLog(String name, int precision) {
    return openAtLeast(name, HyperLogLogSpec.of(precision));
  }

  /**
   * Opens or creates distinct counters for any number of groups, in one file. Small groups are
   * counted all but exactly, and large ones with a standard error of 0.59%.
   *
   * @param name the sketch's name, of 1 to 512 bytes in UTF-8
   * @return a handle to the sketch
   * @throws IllegalArgumentException if an argument is out of range, or the name holds another kind
   *     of sketch or one that falls short
   * @throws NoSuchSketchException if the store is read-only and has no such sketch
   * @throws SketchFormatException if the sketch's file is damaged, or from a later release
   * @throws UncheckedIOException if the file cannot be opened or created
   */
  public KeyedHyperLogLog keyedHyperLogLog(String name) {
    return keyedHyperLogLog(name, HyperLogLogSpec.DEFAULT_PRECISION);
  }

  /**
   * Opens or creates distinct counters for any number of groups, in one file. An existing sketch is
   * opened as it is if its precision is at least this one.
   *
   * @param name the sketch's name, of 1 to 512 bytes in UTF-8
   * @param precision from 3 to 24; two more halve the error of a large group, which is 0.59% at 14
   * @return a handle to the sketch
   * @throws IllegalArgumentException if an argument is out of range, or the name holds another kind
   *     of sketch or one that falls short
   * @throws NoSuchSketchException if the store is read-only and has no such sketch
   * @throws SketchFormatException if the sketch's file is damaged, or from a later release
   * @throws UncheckedIOException if the file cannot be opened or created
   */
  public KeyedHyperLogLog keyedHyperLogLog(String name, int precision) {
    return openAtLeast(name, KeyedHyperLogLogSpec.of(precision));
  }

  /**
   * Opens or creates a Count-Min sketch, which estimates how often each key was added. An existing
   * one is opened as it is if it is not conservative, and its epsilon and delta are at most these.
   *
   * @param name the sketch's name, of 1 to 512 bytes in UTF-8
   * @param epsilon the most that an estimate may be too high, as a fraction of the sum of all
   *     counts
   * @param delta the probability that an estimate is higher still
   * @return a handle to the sketch
   * @throws IllegalArgumentException if an argument is out of range, or the name holds another kind
   *     of sketch or one that falls short
   * @throws NoSuchSketchException if the store is read-only and has no such sketch
   * @throws SketchFormatException if the sketch's file is damaged, or from a later release
   * @throws UncheckedIOException if the file cannot be opened or created
   */
  public CountMin countMin(String name, double epsilon, double delta) {
    return openAtLeast(name, CountMinSpec.of(epsilon, delta));
  }

  /**
   * Opens or creates a Count-Min sketch with conservative update, which over-counts less but cannot
   * be the target of a merge. An existing one is opened as it is if it is conservative, and its
   * epsilon and delta are at most these.
   *
   * @param name the sketch's name, of 1 to 512 bytes in UTF-8
   * @param epsilon the most that an estimate may be too high, as a fraction of the sum of all
   *     counts
   * @param delta the probability that an estimate is higher still
   * @return a handle to the sketch
   * @throws IllegalArgumentException if an argument is out of range, or the name holds another kind
   *     of sketch or one that falls short
   * @throws NoSuchSketchException if the store is read-only and has no such sketch
   * @throws SketchFormatException if the sketch's file is damaged, or from a later release
   * @throws UncheckedIOException if the file cannot be opened or created
   */
  public CountMin conservativeCountMin(String name, double epsilon, double delta) {
    return openAtLeast(name, CountMinSpec.of(epsilon, delta).conservative());
  }

  /**
   * Opens or creates a sketch of the k most frequent keys. An existing one is opened as it is if it
   * has at least what {@link TopKSpec#of} gives: this k, keys of 4,096 bytes, and 4 rows of 512 *
   * max(k, 32) counters. If its k is larger, it reports more keys.
   *
   * @param name the sketch's name, of 1 to 512 bytes in UTF-8
   * @param k the number of keys to report, from 1 to 1,000,000
   * @return a handle to the sketch
   * @throws IllegalArgumentException if an argument is out of range, or the name holds another kind
   *     of sketch or one that falls short
   * @throws NoSuchSketchException if the store is read-only and has no such sketch
   * @throws SketchFormatException if the sketch's file is damaged, or from a later release
   * @throws UncheckedIOException if the file cannot be opened or created
   */
  public TopK topK(String name, int k) {
    return openAtLeast(name, TopKSpec.of(k));
  }

  /**
   * Opens or creates a counter of the distinct keys in a window, with a standard error of 0.59%. An
   * existing one is opened as it is if it has the same window, and is at least as accurate.
   *
   * @param name the sketch's name, of 1 to 512 bytes in UTF-8
   * @param window the longest span that it can be asked about, from 10 ms to 10 years
   * @return a handle to the sketch, whose answers cover at most a tenth more than the window
   * @throws IllegalArgumentException if an argument is out of range, or the name holds another kind
   *     of sketch or one that falls short
   * @throws NoSuchSketchException if the store is read-only and has no such sketch
   * @throws SketchFormatException if the sketch's file is damaged, or from a later release
   * @throws UncheckedIOException if the file cannot be opened or created
   */
  public SlidingHyperLogLog slidingHyperLogLog(String name, Duration window) {
    return openAtLeast(name, HyperLogLogSpec.of(HyperLogLogSpec.DEFAULT_PRECISION).sliding(window));
  }

  /**
   * Opens or creates a Count-Min sketch of the adds in a window. An existing one is opened as it is
   * if it has the same window, and is at least as accurate.
   *
   * @param name the sketch's name, of 1 to 512 bytes in UTF-8
   * @param epsilon the most by which an estimate is too high, as a share of all counts in the
   *     window
   * @param delta the chance that it is higher still
   * @param window the longest span that it can be asked about, from 10 ms to 10 years
   * @return a handle to the sketch, whose answers cover at most a tenth more than the window
   * @throws IllegalArgumentException if an argument is out of range, or the name holds another kind
   *     of sketch or one that falls short
   * @throws NoSuchSketchException if the store is read-only and has no such sketch
   * @throws SketchFormatException if the sketch's file is damaged, or from a later release
   * @throws UncheckedIOException if the file cannot be opened or created
   */
  public SlidingCountMin slidingCountMin(
      String name, double epsilon, double delta, Duration window) {
    return openAtLeast(name, CountMinSpec.of(epsilon, delta).sliding(window));
  }

  /**
   * Opens or creates a sketch of the most frequent keys in a window. An existing one is opened as
   * it is if it has the same window, and is at least as accurate.
   *
   * @param name the sketch's name, of 1 to 512 bytes in UTF-8
   * @param k the number of keys to list, from 1 to 1,000,000
   * @param window the longest span that it can be asked about, from 10 ms to 10 years
   * @return a handle to the sketch, whose answers cover at most a tenth more than the window
   * @throws IllegalArgumentException if an argument is out of range, or the name holds another kind
   *     of sketch or one that falls short
   * @throws NoSuchSketchException if the store is read-only and has no such sketch
   * @throws SketchFormatException if the sketch's file is damaged, or from a later release
   * @throws UncheckedIOException if the file cannot be opened or created
   */
  public SlidingTopK slidingTopK(String name, int k, Duration window) {
    return openAtLeast(name, TopKSpec.of(k).sliding(window));
  }

  /**
   * Opens or creates a consistent-hash ring. An existing ring keeps the nodes that it has, whatever
   * is passed here.
   *
   * @param name the sketch's name, of 1 to 512 bytes in UTF-8
   * @param nodes the names of a new ring's nodes, each of weight 1
   * @return a handle to the ring
   * @throws IllegalArgumentException if the name holds another kind of sketch, or a new ring would
   *     have no node or the same one twice
   * @throws NoSuchSketchException if the store is read-only and has no such sketch
   * @throws SketchFormatException if the sketch's file is damaged, or from a later release
   * @throws UncheckedIOException if the file cannot be opened or created
   */
  public HashRing hashRing(String name, List<String> nodes) {
    // Building a spec takes milliseconds, so a ring that is there is looked for first.
    Optional<HashRing> ring = find(name, HashRing.class);
    return ring.orElseGet(() -> openOrCreate(name, HashRingSpec.of(nodes)));
  }

  /**
   * Opens a sketch that has exactly these parameters, or creates it. Processes that do so at once
   * all get the same sketch. The parameters include a filter's present maximum size and overfill
   * policy, but not a ring's nodes.
   *
   * @param <S> the type of the sketch
   * @param name the sketch's name, of 1 to 512 bytes in UTF-8
   * @param spec the kind and the parameters
   * @return a handle to the sketch
   * @throws IllegalArgumentException if the name holds another kind of sketch or other parameters
   * @throws NoSuchSketchException if the store is read-only and has no such sketch
   * @throws SketchFormatException if the sketch's file is damaged, or from a later release
   * @throws UncheckedIOException if the file cannot be opened or created
   */
  public <S extends Sketch> S openOrCreate(String name, SketchSpec<S> spec) {
    return openOrCreate(
        name,
        spec,
        SketchSpec::equals,
        stored -> "not " + spec + "; open it as it is, or use another name");
  }

  /**
   * Opens an existing sketch, whatever its parameters.
   *
   * @param <S> the type of the sketch
   * @param name the sketch's name
   * @param type a kind such as {@link BloomFilter}, a family such as {@link MembershipFilter}, or
   *     {@link Sketch} for any
   * @return a handle to the sketch
   * @throws NoSuchSketchException if there is no such sketch
   * @throws IllegalArgumentException if the sketch is not of that type
   * @throws SketchFormatException if the sketch's file is damaged, or from a later release
   * @throws UncheckedIOException if the file cannot be opened
   */
  public <S extends Sketch> S open(String name, Class<S> type) {
    return find(name, type).orElseThrow(() -> store.directory.missing(name));
  }

  /**
   * Opens a sketch if it exists, whatever its parameters.
   *
   * @param <S> the type of the sketch
   * @param name the sketch's name
   * @param type a kind such as {@link BloomFilter}, a family such as {@link MembershipFilter}, or
   *     {@link Sketch} for any
   * @return a handle to the sketch, or empty if no sketch has the name
   * @throws IllegalArgumentException if the sketch is not of that type
   * @throws SketchFormatException if the sketch's file is damaged, or from a later release
   * @throws UncheckedIOException if the file cannot be opened
   */
  public <S extends Sketch> Optional<S> find(String name, Class<S> type) {
    Handle handle = store.find(name);
    if (handle == null) {
      return Optional.empty();
    }
    Sketch sketch = Kinds.newSketch(handle);
    if (!type.isInstance(sketch)) {
      try (sketch) {
        throw sketch.read(kernel -> notA(type, kernel));
      }
    }
    return Optional.of(type.cast(sketch));
  }

  /**
   * Estimates the number of distinct keys in several HyperLogLogs together, and changes none. The
   * estimate has the lowest of their precisions.
   *
   * @param names the names of the HyperLogLogs
   * @return the estimate, which is 0 for no names
   * @throws NoSuchSketchException if one of them does not exist
   * @throws IllegalArgumentException if one is not a HyperLogLog, or their seeds differ
   */
  public long estimateUnion(Collection<String> names) {
    return unionBounds(names).estimate();
  }

  /**
   * Estimates the number of distinct keys in several HyperLogLogs together, and changes none. The
   * estimate has the lowest of their precisions.
   *
   * @param names the names of the HyperLogLogs
   * @return the estimate, which is 0 for no names
   * @throws NoSuchSketchException if one of them does not exist
   * @throws IllegalArgumentException if one is not a HyperLogLog, or their seeds differ
   */
  public long estimateUnion(String... names) {
    return estimateUnion(List.of(names));
  }

  /**
   * Estimates the number of distinct keys in several HyperLogLogs together, with error bounds, and
   * changes none. The estimate has the lowest of their precisions.
   *
   * @param names the names of the HyperLogLogs
   * @return the estimate, and a range that holds the true number 95 times in 100
   * @throws NoSuchSketchException if one of them does not exist
   * @throws IllegalArgumentException if one is not a HyperLogLog, or their seeds differ
   */
  public Bounds unionBounds(Collection<String> names) {
    DistinctUnion union = new DistinctUnion();
    for (String name : names) {
      store.peek(
          name,
          sketch -> {
            if (sketch.kernel instanceof HyperLogLogKernel counter) {
              return union.add(counter);
            }
            throw notA(HyperLogLog.class, sketch.kernel);
          });
    }
    return union.bounds();
  }

  /**
   * Merges sketches of this store into a target, which is created if needed. If any source is
   * refused, nothing changes.
   *
   * <p>Counts are added, so merging a Count-Min, a top-K or a counting filter twice counts twice.
   * If no open handle, in any process, has updated such a target, a kill leaves it as it was or
   * wholly merged.
   *
   * @param target the name of the sketch that receives the keys
   * @param sources the names of the sketches to merge
   * @throws NoSuchSketchException if a source does not exist
   * @throws IllegalArgumentException if there is no source, the target cannot take merges, or a
   *     source's kind or parameters do not match the target's
   * @throws SketchFullException if the sources would overfill a filter
   * @throws UnsupportedOperationException if this store is read-only
   * @throws UncheckedIOException if a file cannot be read or written
   */
  public void merge(String target, List<String> sources) {
    merge(target, this, sources);
  }

  /**
   * Merges sketches of another store into a target in this one, which is created if needed. If any
   * source is refused, nothing changes.
   *
   * <p>Counts are added, so merging a Count-Min, a top-K or a counting filter twice counts twice.
   * If no open handle, in any process, has updated such a target, a kill leaves it as it was or
   * wholly merged.
   *
   * @param target the name of the sketch that receives the keys
   * @param from the store that holds the sources, which may be read-only
   * @param sources the names of the sketches to merge
   * @throws NoSuchSketchException if a source does not exist
   * @throws IllegalArgumentException if there is no source, the target cannot take merges, or a
   *     source's kind or parameters do not match the target's
   * @throws SketchFullException if the sources would overfill a filter
   * @throws UnsupportedOperationException if this store is read-only
   * @throws UncheckedIOException if a file cannot be read or written
   */
  public void merge(String target, SketchStore from, List<String> sources) {
    store.merge(target, from.store, sources);
  }

  /**
   * {@return the names of all sketches in the store, sorted}
   *
   * @throws UncheckedIOException if the directory cannot be listed
   */
  public List<String> names() {
    return names("");
  }

  /**
   * {@return the names of the sketches that start with a prefix, sorted}
   *
   * @param prefix plain text, not a pattern
   * @throws UncheckedIOException if the directory cannot be listed
   */
  public List<String> names(String prefix) {
    return store.names().stream().filter(name -> name.startsWith(prefix)).sorted().toList();
  }

  /**
   * Deletes a sketch, even a damaged one. Its handles, in every process, throw {@link
   * NoSuchSketchException} from then on.
   *
   * @param name the sketch's name
   * @return true if the sketch existed
   * @throws UnsupportedOperationException if the store is read-only
   * @throws UncheckedIOException if the file cannot be deleted
   */
  public boolean delete(String name) {
    return store.delete(name);
  }

  /**
   * Deletes, one by one, the sketches whose names start with a prefix. Their handles, in every
   * process, throw {@link NoSuchSketchException} from then on.
   *
   * @param prefix plain text, not a pattern
   * @return the number of sketches deleted
   * @throws IllegalArgumentException if the prefix is empty
   * @throws UnsupportedOperationException if a name matches and the store is read-only
   * @throws UncheckedIOException if a file cannot be deleted
   */
  public int deleteAll(String prefix) {
    if (prefix.isEmpty()) {
      throw new IllegalArgumentException("an empty prefix would delete every sketch");
    }
    int deleted = 0;
    for (String name : names(prefix)) {
      deleted += delete(name) ? 1 : 0;
    }
    return deleted;
  }

  /**
   * Atomically renames a staged sketch over another of the same kind and any size, whose keys are
   * discarded. Handles to either, in every process, go on with the staged sketch under its new
   * name, and no call fails.
   *
   * @param name the name of the sketch to replace, which need not exist
   * @param stagedName the name of the replacement, which is free afterwards
   * @throws NoSuchSketchException if there is no staged sketch
   * @throws IllegalArgumentException if the two differ in kind, or the names are equal
   * @throws UnsupportedOperationException if the store is read-only
   * @throws UncheckedIOException if the staged sketch cannot be synced or renamed
   */
  public void replace(String name, String stagedName) {
    store.replace(name, stagedName);
  }

  /**
   * Writes a checksummed copy of a sketch to a file, while writers go on. The copy holds every add
   * that returned before this call. The file appears whole or not at all, and is on the disk when
   * this returns.
   *
   * @param name the sketch's name
   * @param file the file to create or overwrite
   * @throws NoSuchSketchException if there is no such sketch
   * @throws IllegalArgumentException if the path is not on the default file system, ends in {@code
   *     .sketch}, or exists and is not a regular file
   * @throws UncheckedIOException if the file cannot be written
   */
  public void snapshot(String name, Path file) {
    store.run("snapshot", name, () -> store.backups.snapshot(name, file));
  }

  /**
   * Writes a checksummed copy of a sketch to a stream, while writers go on. The copy holds every
   * add that returned before this call.
   *
   * @param name the sketch's name
   * @param out the stream, which is flushed and left open
   * @throws NoSuchSketchException if there is no such sketch
   * @throws UncheckedIOException if the stream fails
   */
  public void snapshot(String name, OutputStream out) {
    store.run("snapshot", name, () -> store.backups.snapshot(name, out));
  }

  /**
   * Creates or atomically replaces a sketch from a snapshot file. Open handles, in every process,
   * go on with the restored sketch.
   *
   * @param name the name that the sketch gets
   * @param snapshot a file that {@link #snapshot(String, Path)} wrote
   * @throws SketchFormatException if the snapshot is damaged; nothing has then changed
   * @throws IllegalArgumentException if the name holds another kind of sketch
   * @throws UnsupportedOperationException if the store is read-only
   * @throws UncheckedIOException if the snapshot cannot be read, or the disk is full
   */
  public void restore(String name, Path snapshot) {
    store.run(
        "restore",
        name,
        () -> {
          try (InputStream in = Files.newInputStream(snapshot)) {
            store.backups.restore(name, in, snapshot);
          }
        });
  }

  /**
   * Creates or atomically replaces a sketch from a snapshot in a stream. Open handles, in every
   * process, go on with the restored sketch.
   *
   * @param name the name that the sketch gets
   * @param snapshot the stream, which is read to its end and left open
   * @throws SketchFormatException if the snapshot is damaged; nothing has then changed
   * @throws IllegalArgumentException if the name holds another kind of sketch
   * @throws UnsupportedOperationException if the store is read-only
   * @throws UncheckedIOException if the stream fails, or the disk is full
   */
  public void restore(String name, InputStream snapshot) {
    store.run("restore", name, () -> store.backups.restore(name, snapshot, "the snapshot"));
  }

  /**
   * Creates or atomically replaces a sketch with a copy of another, while writers go on. The copy
   * holds every add that returned before this call. Open handles to the name, in every process, go
   * on with the copy.
   *
   * @param name the name that the copy gets in this store
   * @param source a sketch of this store or any other
   * @throws IllegalArgumentException if the name holds another kind of sketch
   * @throws UnsupportedOperationException if the store is read-only
   * @throws UncheckedIOException if the copy cannot be written
   */
  public void copy(String name, Sketch source) {
    store.run("copy to", name, () -> store.backups.copy(name, source.handle));
  }

  /**
   * Checks a sketch's structure, and that every block of its file can be read. Changed bits or
   * counters go unnoticed, because only a snapshot has a checksum of those.
   *
   * @param name the sketch's name
   * @return the sketch's kind and size, and whether it may have lost adds
   * @throws NoSuchSketchException if there is no such sketch
   * @throws SketchFormatException if the sketch is damaged
   * @throws UncheckedIOException if a block cannot be read
   */
  public Verification verify(String name) {
    return store.call("verify", name, () -> store.backups.verify(name));
  }

  /**
   * Checks every byte of a snapshot file against its checksum.
   *
   * @param snapshot the file
   * @return the kind and size of the sketch in it, and whether that may have lost adds
   * @throws SketchFormatException if the snapshot is damaged
   * @throws UncheckedIOException if the file cannot be read
   */
  public static Verification verifySnapshot(Path snapshot) {
    try (InputStream in = Files.newInputStream(snapshot)) {
      return SnapshotCodec.verify(in, snapshot);
    } catch (IOException e) {
      throw FileErrors.cannot("verify", snapshot, e);
    }
  }

  /**
   * Checks every byte of a snapshot in a stream against its checksum.
   *
   * @param snapshot the stream, which is read to its end and left open
   * @return the kind and size of the sketch in it, and whether that may have lost adds
   * @throws SketchFormatException if the snapshot is damaged
   * @throws UncheckedIOException if the stream fails
   */
  public static Verification verifySnapshot(InputStream snapshot) {
    try {
      return SnapshotCodec.verify(snapshot, "the snapshot");
    } catch (IOException e) {
      throw new UncheckedIOException("cannot verify the snapshot: " + e.getMessage(), e);
    }
  }

  /**
   * Accepts a sketch as it is, so that {@link Sketch#mayHaveLostAdds} is false again. Call this
   * once you have added the missing keys, or can do without them. If there was a warning, the whole
   * file is written to the disk, which after a failed write-back saves the adds that are still in
   * memory.
   *
   * @param name the sketch's name
   * @return true if the sketch had the warning
   * @throws NoSuchSketchException if there is no such sketch
   * @throws UnsupportedOperationException if the store is read-only
   * @throws UncheckedIOException if the file cannot be written
   */
  public boolean dismissLostAdds(String name) {
    return store.call("sync", name, () -> store.backups.dismissLostAdds(name));
  }

  /**
   * Writes every sketch that is open through this store to the disk, so that each add to them that
   * has returned survives a power loss.
   *
   * @throws UncheckedIOException if a sketch could not be written; the others are still synced
   */
  public void sync() {
    store.sync();
  }

  /** {@return true if the store was opened read-only, and so refuses every change} */
  public boolean isReadOnly() {
    return !store.directory.isWritable();
  }

  /** {@return the absolute path of the store's directory, with symbolic links resolved} */
  public Path directory() {
    return store.directory.root();
  }

  /**
   * Closes the store and all its handles, and syncs the sketches that were updated through it.
   * Closing twice is harmless: a second caller waits for the first.
   *
   * @throws UncheckedIOException if a sketch could not be written; the store is closed even so
   */
  @Override
  public void close() {
    store.close();
  }

  /** Opens a sketch of the spec's kind that does all that the spec asks, or creates one. */
  private <S extends Sketch> S openAtLeast(String name, SketchSpec<S> spec) {
    return openOrCreate(
        name,
        spec,
        (stored, asked) -> stored.kind().equals(asked.kind()) && stored.meets(asked),
        stored ->
            stored.kind().equals(spec.kind())
                ? "which falls short of "
                    + spec
                    + "; to go on with it as it is, ask for no more than it has or call open(name, type); to resize it, fill a new one under another name and call replace(name, thatName)"
                : "not " + spec + "; use another name, or delete it first");
  }

  private <S extends Sketch> S openOrCreate(
      String name,
      SketchSpec<S> spec,
      BiPredicate<SketchSpec<?>, SketchSpec<?>> fits,
      Function<SketchSpec<?>, String> refusal) {
    Sketch sketch = Kinds.newSketch(store.openOrCreate(name, spec::format));
    SketchSpec<?> stored;
    try {
      stored = sketch.spec();
    } catch (NoSuchSketchException deletedJustNow) {
      return openOrCreate(name, spec, fits, refusal);
    }
    if (!fits.test(stored, spec)) {
      sketch.close();
      throw new IllegalArgumentException(
          sketch.handle.last().file + " is " + stored + ", " + refusal.apply(stored));
    }
    @SuppressWarnings(
        "unchecked") // A spec fits only one of its own kind, and a kind has one class.
    S typed = (S) sketch;
    return typed;
  }

  private static IllegalArgumentException notA(Class<?> type, Kernel kernel) {
    return new IllegalArgumentException(
        kernel.host + " is " + Kinds.specOf(kernel) + ", not a " + type.getSimpleName());
  }

  /**
   * The options of a store. They apply to the store that this builder opens, and are not saved in
   * the directory.
   */
  public static final class Builder {
    private final Path directory;
    private boolean readOnly;
    private boolean hugePages;
    private @Nullable Duration syncInterval;
    private InstantSource clock = InstantSource.system();
    private int maxMappedSketches = DEFAULT_MAX_MAPPED;

    private Builder(Path directory) {
      this.directory = directory;
    }

    /**
     * Makes the store write nothing, and refuse every change with {@link
     * UnsupportedOperationException}. Its directory must then exist.
     *
     * @return this builder
     */
    public Builder readOnly() {
      readOnly = true;
      return this;
    }

    /**
     * Sets how many sketches stay memory-mapped. Handles to more than that still work, but may have
     * to map their file again.
     *
     * @param count the limit, 16,384 by default; each stage of a scalable filter counts as one
     * @return this builder
     * @throws IllegalArgumentException if the count is below 1
     */
    public Builder maxMappedSketches(int count) {
      maxMappedSketches = (int) Require.inRange("maxMappedSketches", count, 1, Integer.MAX_VALUE);
      return this;
    }

    /**
     * Makes a background thread sync the open sketches, which bounds the adds that a power loss can
     * take. The thread logs its failures. By default there is no such thread, and a read-only store
     * never has one.
     *
     * @param interval the pause between rounds of syncing
     * @return this builder
     * @throws IllegalArgumentException if the interval is below a millisecond
     */
    public Builder syncEvery(Duration interval) {
      Require.inRange(
          "the interval in milliseconds",
          TimeUnit.MILLISECONDS.convert(interval),
          1,
          Long.MAX_VALUE);
      syncInterval = interval;
      return this;
    }

    /**
     * Sets the clock by which keys expire. Only the system's clock, in any zone, is checked against
     * the uptime: a jump forward of any other counts as time that passed.
     *
     * @param clock the clock, {@link InstantSource#system} by default
     * @return this builder
     */
    public Builder clock(InstantSource clock) {
      this.clock = clock;
      return this;
    }

    /**
     * Asks Linux to cache the files that this store creates as huge pages, until they leave the
     * cache. That speeds up a large sketch that is written all over between two syncs. But each
     * changed bit then costs 2 MiB of write-back, so it does not suit a quiet sketch.
     *
     * @return this builder
     */
    public Builder hugePages() {
      hugePages = true;
      return this;
    }

    /**
     * Opens the store with these options. Unless it is read-only, its directory is created if
     * needed.
     *
     * @return the store, which the caller should close
     * @throws IllegalArgumentException if the path is not on the default file system
     * @throws UncheckedIOException if the directory cannot be opened or created, or a writable
     *     store is on a network file system
     */
    public SketchStore open() {
      WordFile.requireMappable();
      LocalFileSystems.requireDefault(
          directory, "a store maps real files; in a test, use SketchStore.temporary()");
      StoreDirectory opened =
          FileErrors.call(
              "open the store",
              directory,
              () ->
                  readOnly
                      ? StoreDirectory.openReadOnly(directory)
                      : StoreDirectory.open(directory, hugePages));
      return new SketchStore(
          new Store(opened, Kinds.kernels(clock), maxMappedSketches, syncInterval));
    }
  }
}
