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
 * <p>The shorthands, such as {@link #bloom}, open a sketch of their kind that exists if it meets
 * the request: it has at least that capacity, and at most that error. So a program still starts
 * after its sketch was replaced by a larger one. {@link #openOrCreate} wants exactly the same
 * parameters.
 *
 * <p>A name is any text of up to 512 bytes in UTF-8. Asking for a sketch that is already mapped is
 * cheap, and its handle need not be closed: closing the store closes them all.
 */
public final class SketchStore implements AutoCloseable {
  private static final int DEFAULT_MAX_MAPPED = 16_384;

  private final Store store;
  private final SpecCache specs = new SpecCache();

  private SketchStore(Store store) {
    this.store = store;
  }

  /** Opens a store, creating its directory if needed. */
  public static SketchStore open(Path directory) {
    return builder(directory).open();
  }

  /** Opens a store that exists. Nothing is ever written, so the directory may be read-only. */
  public static SketchStore openReadOnly(Path directory) {
    return builder(directory).readOnly().open();
  }

  /**
   * Opens an empty store for a test. It never syncs, and its directory under {@code java.io.tmpdir}
   * is removed when it is closed, or else when the JVM exits.
   */
  public static SketchStore temporary() {
    return temporary(InstantSource.system());
  }

  /**
   * Opens an empty store for a test, as {@link #temporary()} does, whose sketches forget by this
   * clock.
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

  /** Starts to open a store with other than the default options. */
  public static Builder builder(Path directory) {
    return new Builder(directory);
  }

  /** Opens or creates the filter of {@link BloomSpec#of}. */
  public BloomFilter bloom(String name, long expectedKeys, double fpp) {
    return openAtLeast(
        name, specs.get(BloomSpec.class, () -> BloomSpec.of(expectedKeys, fpp), expectedKeys, fpp));
  }

  /** Opens or creates the filter of {@link ScalableBloomSpec#of}. */
  public ScalableBloomFilter scalableBloom(String name, long initialKeys, double fpp) {
    return openAtLeast(
        name,
        specs.get(
            ScalableBloomSpec.class,
            () -> ScalableBloomSpec.of(initialKeys, fpp),
            initialKeys,
            fpp));
  }

  /** Opens or creates the filter of {@link CountingBloomSpec#of}. */
  public CountingBloomFilter countingBloom(String name, long expectedKeys, double fpp) {
    return openAtLeast(
        name,
        specs.get(
            CountingBloomSpec.class,
            () -> CountingBloomSpec.of(expectedKeys, fpp),
            expectedKeys,
            fpp));
  }

  /** Opens or creates the filter of {@link ExpiringBloomSpec#of}. */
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

  /** Opens or creates a distinct counter of 16 KiB, with a standard error of 0.59%. */
  public HyperLogLog hyperLogLog(String name) {
    return hyperLogLog(name, HyperLogLogSpec.DEFAULT_PRECISION);
  }

  /** Opens or creates the distinct counter of {@link HyperLogLogSpec#of}. */
  public HyperLogLog hyperLogLog(String name, int precision) {
    return openAtLeast(name, HyperLogLogSpec.of(precision));
  }

  /** Opens or creates the sketch of {@link CountMinSpec#of}. */
  public CountMin countMin(String name, double epsilon, double delta) {
    return openAtLeast(name, CountMinSpec.of(epsilon, delta));
  }

  /** Opens or creates the same with {@linkplain CountMinSpec#conservative conservative} update. */
  public CountMin conservativeCountMin(String name, double epsilon, double delta) {
    return openAtLeast(name, CountMinSpec.of(epsilon, delta).conservative());
  }

  /** Opens or creates the sketch of {@link TopKSpec#of}. */
  public TopK topK(String name, int k) {
    return openAtLeast(name, TopKSpec.of(k));
  }

  /** Opens a ring with the nodes that it has now, or creates it with these. */
  public HashRing hashRing(String name, List<String> nodes) {
    // Building a spec takes milliseconds, so a ring that is there is looked for first.
    Optional<HashRing> ring = find(name, HashRing.class);
    return ring.orElseGet(() -> openOrCreate(name, HashRingSpec.of(nodes)));
  }

  /**
   * Opens a sketch, or creates it. Processes that do so at once all get the same one.
   *
   * @throws IllegalArgumentException if the name holds another kind or other parameters
   */
  public <S extends Sketch> S openOrCreate(String name, SketchSpec<S> spec) {
    return openOrCreate(
        name,
        spec,
        SketchSpec::equals,
        stored -> "not " + spec + "; open it as it is, or use another name");
  }

  /**
   * Opens a sketch that exists, whatever its parameters.
   *
   * @param type a kind such as {@link BloomFilter}, a family such as {@link MembershipFilter}, or
   *     {@link Sketch}
   * @throws NoSuchSketchException if there is none
   * @throws IllegalArgumentException if it is not of that type
   */
  public <S extends Sketch> S open(String name, Class<S> type) {
    return find(name, type).orElseThrow(() -> store.directory.missing(name));
  }

  /** Does what {@link #open(String, Class)} does, but returns nothing for a name that is free. */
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

  /** Estimates the distinct keys in several HyperLogLogs of any precisions, changing none. */
  public long estimateUnion(Collection<String> names) {
    return unionBounds(names).estimate();
  }

  /** Does the same, for names given one by one. */
  public long estimateUnion(String... names) {
    return estimateUnion(List.of(names));
  }

  /** Returns that estimate, and a range that holds the true number 95 times in 100. */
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
   * Merges sketches into a target, which is created if needed. If any does not fit, nothing
   * changes.
   *
   * <p>Counts are added, so merging a Count-Min, a top-K or a counting filter twice counts twice.
   * If nobody has such a target open for writing, a kill leaves it as it was or wholly merged.
   */
  public void merge(String target, List<String> sources) {
    merge(target, this, sources);
  }

  /** Does the same with sources from another store, which may be read-only. */
  public void merge(String target, SketchStore from, List<String> sources) {
    store.merge(target, from.store, sources);
  }

  /** Returns the names of all sketches, sorted. */
  public List<String> names() {
    return names("");
  }

  /** Returns the names that start with a prefix, sorted. */
  public List<String> names(String prefix) {
    return store.names().stream().filter(name -> name.startsWith(prefix)).sorted().toList();
  }

  /**
   * Deletes a sketch, damaged or not, and says whether there was one. Its handles, in every
   * process, throw {@link NoSuchSketchException} from then on.
   */
  public boolean delete(String name) {
    return store.delete(name);
  }

  /** Deletes the sketches whose names start with a prefix, and returns how many there were. */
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
   * Gives a staged sketch the name of another, of the same kind and any size, in one step. Handles
   * to either, in every process, go on with the staged one under that name, and no call fails.
   *
   * @throws NoSuchSketchException if there is no staged sketch; {@code name} may be free
   */
  public void replace(String name, String stagedName) {
    store.replace(name, stagedName);
  }

  /**
   * Writes a checksummed copy of a sketch, while writers go on. It holds every add that returned
   * before this call. The file appears whole or not at all, and is on the disk when this returns.
   */
  public void snapshot(String name, Path file) {
    store.run("snapshot", name, () -> store.backups.snapshot(name, file));
  }

  /** Does the same to a stream, which it flushes and leaves open. */
  public void snapshot(String name, OutputStream out) {
    store.run("snapshot", name, () -> store.backups.snapshot(name, out));
  }

  /**
   * Checks a snapshot, and installs it as {@link #replace} would a staged sketch.
   *
   * @throws SketchFormatException if it is damaged; nothing has then changed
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

  /** Does the same from a stream, which it reads to the end and leaves open. */
  public void restore(String name, InputStream snapshot) {
    store.run("restore", name, () -> store.backups.restore(name, snapshot, "the snapshot"));
  }

  /**
   * Copies a sketch of any store, while writers go on, and installs the copy as {@link #replace}
   * would a staged sketch. It holds every add that returned before this call.
   */
  public void copy(String name, Sketch source) {
    store.run("copy to", name, () -> store.backups.copy(name, source.handle));
  }

  /**
   * Checks a sketch's structure, and that every block can be read. Only a snapshot has a checksum
   * of the cells, which in a live file change too fast for one.
   *
   * @throws SketchFormatException if it is damaged
   */
  public Verification verify(String name) {
    return store.call("verify", name, () -> store.backups.verify(name));
  }

  /**
   * Checks every byte of a snapshot.
   *
   * @throws SketchFormatException if it is damaged
   */
  public static Verification verifySnapshot(Path snapshot) {
    try (InputStream in = Files.newInputStream(snapshot)) {
      return SnapshotCodec.verify(in, snapshot);
    } catch (IOException e) {
      throw FileErrors.cannot("verify", snapshot, e);
    }
  }

  /** Does the same for a stream, which it reads to the end and leaves open. */
  public static Verification verifySnapshot(InputStream snapshot) {
    try {
      return SnapshotCodec.verify(snapshot, "the snapshot");
    } catch (IOException e) {
      throw new UncheckedIOException("cannot verify the snapshot: " + e.getMessage(), e);
    }
  }

  /**
   * Accepts a sketch as it is, so that {@link Sketch#mayHaveLostAdds} is false again. Call it once
   * you have added the missing keys, or can do without them. It writes the whole file to the disk,
   * which after a failed write-back saves the adds that are still in memory.
   *
   * @return whether the sketch said that it may have lost adds
   * @throws NoSuchSketchException if there is no such sketch
   */
  public boolean dismissLostAdds(String name) {
    return store.call("sync", name, () -> store.backups.dismissLostAdds(name));
  }

  /** Syncs every sketch that is open through this store. */
  public void sync() {
    store.sync();
  }

  /** Says whether the store refuses every change. */
  public boolean isReadOnly() {
    return !store.directory.isWritable();
  }

  /** Returns the real path of the store's directory. */
  public Path directory() {
    return store.directory.root();
  }

  /** Syncs and closes every sketch that was opened through this store. A second caller waits. */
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

  /** The options of a store. They concern this process only, and are not kept in the directory. */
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

    /** Makes the store write nothing, and refuse every change. */
    public Builder readOnly() {
      readOnly = true;
      return this;
    }

    /**
     * Sets how many sketches stay mapped; 16,384 by default. Each stage of a scalable filter counts
     * as one. Handles to more than that still work, but may have to map their file again.
     */
    public Builder maxMappedSketches(int count) {
      maxMappedSketches = (int) Require.inRange("maxMappedSketches", count, 1, Integer.MAX_VALUE);
      return this;
    }

    /** Syncs the open sketches on a thread of the store's own, with this pause between rounds. */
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
     * Sets the clock by which expiring filters forget; the system's by default. Only the system's
     * clock is checked against the uptime: a jump forward of any other counts as time that passed.
     */
    public Builder clock(InstantSource clock) {
      this.clock = clock;
      return this;
    }

    /**
     * Has Linux cache the files that this store makes as huge pages, until they leave the cache.
     * That speeds up a large sketch that is written all over between two syncs. But each changed
     * bit then costs 2 MiB of write-back, which is a poor bargain for a quiet one.
     */
    public Builder hugePages() {
      hugePages = true;
      return this;
    }

    /** Opens the store. */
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
