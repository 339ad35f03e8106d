package io.sketchbook;

import io.sketchbook.format.KeyHash;
import io.sketchbook.internal.file.PendingKeys;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.IoRunnable;
import io.sketchbook.offheap.IoSupplier;
import io.sketchbook.offheap.LockFile;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;

/**
 * Rebuilds a filter from a database table, while any number of processes insert rows and query it.
 * From its commit on, a row is found at every moment, whichever process is killed at whichever
 * step.
 *
 * <pre>{@code
 * Rebuilder users = Rebuilder.of(store, "users");
 *
 * try (Rebuilder.Insert insert = users.beginInsert()) {
 *   insert.add(key);
 *   database.insertAndCommit(key);
 *   insert.committed();
 * }
 *
 * users.rebuild(ScalableBloomSpec.of(rows, 1e-6), staged -> database.scan(staged::add));
 * }</pre>
 *
 * <p>The new filter is built under the name with {@code .staged} appended, which must have no other
 * use. A rebuilder is safe for many threads, and need not be closed.
 */
public final class Rebuilder {
  // An insert records a key as pending, adds it to the staged filter if there is one, adds it to
  // the live one, commits, and clears the record. A rebuild creates the staged filter, adds the
  // pending keys, scans, and swaps. An insert that looked for the staged filter too early has
  // written its record, so the rebuild finds either that or the committed row. One that looked too
  // late finds the same filter as the live one.

  /**
   * Reads the keys of a table into a new filter.
   *
   * @param <E> the exception that the database may throw
   */
  public interface Scan<E extends Exception> {
    /**
     * Adds to a filter at least the keys of the rows that were committed before this call and still
     * exist.
     *
     * @param staged the new filter, whose handle is closed after this call
     * @throws E if the table cannot be read, which abandons the rebuild
     */
    void addKeysTo(MembershipFilter staged) throws E;
  }

  private final SketchStore store;
  private final String name;
  private final String stagedName;
  private final Path directory;
  private final PendingKeys pending;

  private Rebuilder(SketchStore store, String name) {
    this.store = store;
    this.name = name;
    stagedName = name + ".staged";
    directory = store.directory().resolve(".rebuilds");
    pending = call("create", () -> new PendingKeys(directory, name));
  }

  /**
   * {@return a rebuilder for one filter of a store}
   *
   * @param store the store that holds the filter
   * @param name the filter's name; the filter need not exist yet
   * @throws UnsupportedOperationException if the store is read-only
   * @throws java.io.UncheckedIOException if the directory for pending keys cannot be created
   */
  public static Rebuilder of(SketchStore store, String name) {
    if (store.isReadOnly()) {
      throw new UnsupportedOperationException(
          "the store "
              + store.directory()
              + " is open for reading only; use SketchStore.open to insert or rebuild");
    }
    return new Rebuilder(store, name);
  }

  /**
   * Begins to announce the keys of one database transaction. This waits for no rebuild and no other
   * insert.
   *
   * @return the insert, which the caller must close
   * @throws java.io.UncheckedIOException if the insert cannot be recorded
   */
  public Insert beginInsert() {
    return new Insert(call("record an insert in", pending::newEntry));
  }

  /**
   * Builds a new filter from a scan, and atomically puts it in the place of the live one, if there
   * is one. If another rebuild of this filter is under way, in any process, this first waits for it
   * to end. If the scan throws, the live filter stays as it is.
   *
   * @param <E> the exception that the scan may throw
   * @param spec the new filter's parameters, with room for the scanned rows and those to come
   * @param scan adds the table's keys to the new filter
   * @throws E if the scan throws it
   * @throws IllegalArgumentException if the live filter is of another kind
   * @throws SketchFullException if the keys overfill the new filter
   * @throws java.io.UncheckedIOException if the new filter cannot be written
   */
  public <E extends Exception> void rebuild(FilterSpec<?> spec, Scan<E> scan) throws E {
    LockFile.Lock alone = call("lock", pending::lockOutOtherRebuilds);
    try {
      store.delete(stagedName); // Left by a rebuild that was killed.
      stageAndSwap(spec, scan);
    } finally {
      run("unlock", alone::release);
    }
  }

  private <E extends Exception> void stageAndSwap(FilterSpec<?> spec, Scan<E> scan) throws E {
    try {
      try (MembershipFilter staged = store.openOrCreate(stagedName, spec)) {
        run("read", () -> pending.forEach(staged::addHash));
        run("sweep", pending::sweep);
        scan.addKeysTo(staged);
      }
      store.replace(name, stagedName);
    } catch (Exception | Error e) {
      discardStaged(e);
      throw e;
    }
  }

  private void discardStaged(Throwable cause) {
    try {
      store.delete(stagedName);
    } catch (RuntimeException e) {
      cause.addSuppressed(e);
    }
  }

  /** The staged filter comes first, or the swap could fall between the two and miss both adds. */
  private void addToFilters(Consumer<MembershipFilter> add) {
    for (String filter : List.of(stagedName, name)) {
      try {
        // Closing the handle would cost a sync, and keeping it would follow it to the live name.
        store.find(filter, MembershipFilter.class).ifPresent(add);
      } catch (NoSuchSketchException expected) {
        // It was deleted just now. The next rebuild finds the record or the row.
      }
    }
  }

  private void run(String verb, IoRunnable work) {
    FileErrors.run(verb, directory, work);
  }

  private <T> T call(String verb, IoSupplier<T> work) {
    return FileErrors.call(verb, directory, work);
  }

  /**
   * The keys of one transaction, for one thread. Add each before the commit, and do not commit if
   * an add throws.
   */
  public final class Insert implements AutoCloseable {
    private final PendingKeys.Entry entry;
    private long keys;
    private boolean closed;

    private Insert(PendingKeys.Entry entry) {
      this.entry = entry;
    }

    /**
     * Adds a string key to the filter and to any rebuild of it. Call this before the commit, and do
     * not commit if it throws.
     *
     * @param key the text, taken as its UTF-8 bytes
     * @throws SketchFullException if the live or the staged filter has no room
     * @throws IllegalStateException if this insert has ended
     * @throws java.io.UncheckedIOException if the key cannot be recorded
     */
    public void add(String key) {
      announce(filter -> filter.add(key), KeyHash.of(key));
    }

    /**
     * Adds a numeric key to the filter and to any rebuild of it. Call this before the commit, and
     * do not commit if it throws.
     *
     * @param key the number, taken as 8 little-endian bytes, so 42 and "42" are different keys
     * @throws SketchFullException if the live or the staged filter has no room
     * @throws IllegalStateException if this insert has ended
     * @throws java.io.UncheckedIOException if the key cannot be recorded
     */
    public void add(long key) {
      announce(filter -> filter.add(key), KeyHash.of(key));
    }

    /**
     * Adds a UUID key to the filter and to any rebuild of it. Call this before the commit, and do
     * not commit if it throws.
     *
     * @param key the UUID, taken as 16 big-endian bytes, so it differs from its string form
     * @throws SketchFullException if the live or the staged filter has no room
     * @throws IllegalStateException if this insert has ended
     * @throws java.io.UncheckedIOException if the key cannot be recorded
     */
    public void add(UUID key) {
      announce(filter -> filter.add(key), KeyHash.of(key));
    }

    /**
     * Adds a composite key to the filter and to any rebuild of it. Call this before the commit, and
     * do not commit if it throws.
     *
     * @param key the key's parts, which may be cleared and reused after the call
     * @throws SketchFullException if the live or the staged filter has no room
     * @throws IllegalStateException if this insert has ended
     * @throws java.io.UncheckedIOException if the key cannot be recorded
     * @throws IllegalArgumentException if the key has no parts
     */
    public void add(Key key) {
      announce(filter -> filter.add(key), Key.hashOf(key));
    }

    /**
     * Adds the key in a byte array to the filter and to any rebuild of it. Call this before the
     * commit, and do not commit if it throws.
     *
     * @param key the bytes of the key
     * @throws SketchFullException if the live or the staged filter has no room
     * @throws IllegalStateException if this insert has ended
     * @throws java.io.UncheckedIOException if the key cannot be recorded
     */
    public void add(byte[] key) {
      announce(filter -> filter.add(key), KeyHash.of(key));
    }

    /**
     * Adds the keys of a batch to the filter and to any rebuild of it, with one write to record
     * them all. Call this before the commit, and do not commit if it throws.
     *
     * @param batch the keys of the inserted rows
     * @throws SketchFullException if the live or the staged filter has no room
     * @throws IllegalStateException if this insert has ended
     * @throws java.io.UncheckedIOException if the keys cannot be recorded
     */
    public void addAll(KeyBatch batch) {
      long[] hashes = new long[batch.size()];
      Arrays.setAll(hashes, batch::hash);
      announce(filter -> filter.addAll(batch), hashes);
    }

    /**
     * Reports that the database has confirmed the commit, and closes this insert.
     *
     * @throws IllegalStateException if this insert has ended
     * @throws java.io.UncheckedIOException if the record of its keys cannot be cleared
     */
    public void committed() {
      requireOpen();
      try {
        run("clear an insert in", entry::clear);
      } finally {
        close();
      }
    }

    /**
     * Ends this insert. Without {@link #committed}, a commit may still be on its way, so rebuilds
     * keep the keys for at least a day. Closing twice is harmless.
     */
    @Override
    public void close() {
      closed = true;
      run("close an insert in", entry::close);
    }

    private void announce(Consumer<MembershipFilter> add, long... hashes) {
      requireOpen();
      run("record an insert in", () -> entry.write(keys, hashes));
      keys += hashes.length;
      addToFilters(add);
    }

    private void requireOpen() {
      if (closed) {
        throw new IllegalStateException(
            "this insert into '" + name + "' has ended; begin another for each transaction");
      }
    }
  }
}
