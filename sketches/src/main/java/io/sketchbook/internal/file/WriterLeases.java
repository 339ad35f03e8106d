package io.sketchbook.internal.file;

import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.IoBiConsumer;
import io.sketchbook.offheap.MappedFile;
import io.sketchbook.offheap.Pin;
import io.sketchbook.offheap.UnmappedException;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The files that a store has written to and has yet to close, whether or not they are mapped. */
public final class WriterLeases {
  /** After this long without a mapping, a file is closed, so that leases do not pile up. */
  private static final long MAX_IDLE_NANOS = TimeUnit.MINUTES.toNanos(10);

  private static final long MAX_TIDYING_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  /** The kernel and the JDK each walk through all the locks of a file to take one more. */
  private static final int MAX_KEPT_LOCKS = 1 << 10;

  /** For files that a merge may copy, where a missing lock makes all such merges work in place. */
  private static final int MAX_NEEDED_LOCKS = 1 << 14;

  private final StoreDirectory directory;
  private final Map<FileIdentity, WriterLease> leases = new ConcurrentHashMap<>();

  /** Held for a round over the leases, so that none ends before the syncs that another began. */
  private final ReentrantLock round = new ReentrantLock();

  public WriterLeases(StoreDirectory directory) {
    this.directory = directory;
  }

  public boolean isEmpty() {
    return leases.isEmpty();
  }

  public void hold(SketchFile file, boolean mayHaveUpdated) throws IOException {
    while (true) {
      WriterLease lease = leases.get(file.identity);
      if (lease == null) {
        int maxLocks = file.layout.mergeRule().takesSums() ? MAX_NEEDED_LOCKS : MAX_KEPT_LOCKS;
        leases.putIfAbsent(file.identity, new WriterLease(file, leases.size() < maxLocks));
      } else if (lease.hold(file, mayHaveUpdated)) {
        dropAncestors(lease);
        return;
      } else {
        leases.remove(file.identity, lease);
      }
    }
  }

  /** Says whether {@link #syncAll} goes through this mapping. */
  public boolean covers(SketchFile file) {
    WriterLease lease = leases.get(file.identity);
    return lease != null && lease.mappedFile() == file;
  }

  /** Tells a new mapping of a write-back that failed while its file was evicted. */
  public void brief(SketchFile file) {
    WriterLease lease = leases.get(file.identity);
    if (lease != null) {
      lease.brief(file);
    }
  }

  /** Keeps the lease of a retired mapping. */
  public void park(SketchFile file) {
    WriterLease lease = leases.get(file.identity);
    if (lease != null) {
      lease.forget(file);
    }
  }

  /** Drops the lease of a file that has left the store, or could not be opened. */
  public void drop(FileIdentity identity) {
    WriterLease lease = leases.get(identity);
    if (lease != null) {
      drop(lease);
    }
  }

  /**
   * Closes a file for the last handle that wrote through a mapping, unless another mapping is in
   * use: then it only syncs.
   *
   * @param isPinned whether the caller has kept it mapped
   */
  public void close(SketchFile file, boolean isPinned) {
    WriterLease lease = leases.get(file.identity);
    if (lease != null) {
      SketchFile pinned = isPinned ? file : null;
      NameIndex names = new NameIndex(directory);
      if (lease.leave(file)) {
        end(lease, pinned, names);
      } else {
        run((same, mapped) -> mapped.writeBack.sync(), lease, pinned, names);
      }
    } else {
      // A lease on the file's heir has taken the place of ours, and belongs to other handles.
      FileErrors.run("sync", file.location.path(), file.writeBack::syncHeir);
    }
  }

  public void syncAll(Failures failures) {
    forEach(WriterLease::beginSync, this::sync, failures);
  }

  public void endAll(Failures failures) {
    forEach(lease -> true, (lease, names) -> end(lease, null, names), failures);
  }

  /** Ends some of the leases that have been idle for long, unless the store is busy syncing. */
  public void endIdle(Failures failures) {
    long start = System.nanoTime();
    if (round.tryLock()) {
      try {
        forEach(
            lease ->
                lease.idleNanos() > MAX_IDLE_NANOS && System.nanoTime() - start < MAX_TIDYING_NANOS,
            (lease, names) -> end(lease, null, names),
            failures);
      } finally {
        round.unlock();
      }
    }
  }

  private void sync(WriterLease lease, NameIndex names) {
    try {
      run((same, file) -> file.writeBack.sync(), lease, null, names);
    } catch (RuntimeException e) {
      lease.syncFailed();
      throw e;
    }
  }

  private void end(WriterLease lease, @Nullable SketchFile pinned, NameIndex names) {
    try {
      run(WriterLease::end, lease, pinned, names);
    } finally {
      drop(lease);
    }
  }

  private void drop(WriterLease lease) {
    try {
      lease.abandon();
    } catch (IOException e) {
      throw FileErrors.cannot("unlock", directory.pathOf(lease.name()), e);
    } finally {
      leases.remove(lease.identity, lease);
    }
  }

  private void forEach(
      Predicate<WriterLease> chosen, BiConsumer<WriterLease, NameIndex> action, Failures failures) {
    NameIndex names = new NameIndex(directory);
    round.lock();
    try {
      for (WriterLease lease : leases.values()) {
        if (chosen.test(lease)) {
          failures.collect(lease.identity, () -> action.accept(lease, names));
        }
      }
    } finally {
      round.unlock();
    }
  }

  /** Works on a lease's file through a mapping that is at hand, or else through a brief one. */
  private void run(
      IoBiConsumer<WriterLease, SketchFile> work,
      WriterLease lease,
      @Nullable SketchFile pinned,
      NameIndex names) {
    try {
      if (!(pinned != null ? runOn(pinned, work, lease) : runMapped(work, lease))) {
        while (!runUnmapped(work, lease, names)) {
          names.forget();
        }
      }
    } catch (IOException e) {
      throw FileErrors.cannot("sync", directory.pathOf(lease.name()), e);
    }
  }

  @SuppressWarnings("try")
  private static boolean runMapped(IoBiConsumer<WriterLease, SketchFile> work, WriterLease lease)
      throws IOException {
    SketchFile file = lease.mappedFile();
    if (file == null) {
      return false;
    }
    try (Pin pin = file.mapping.pin()) {
      return runOn(file, work, lease);
    } catch (UnmappedException evicted) {
      lease.forget(file);
      return false;
    }
  }

  /** Says false if the file moved while it was being opened. */
  private boolean runUnmapped(
      IoBiConsumer<WriterLease, SketchFile> work, WriterLease lease, NameIndex names)
      throws IOException {
    String name = names.find(lease.name(), lease.identity);
    boolean isHeir = name == null && lease.mayHaveHeir;
    name = isHeir ? directory.nameOfHeir(lease.identity, lease.name()) : name;
    if (name == null) {
      drop(lease);
      return true;
    }
    MappedFile mapping = new MappedFile(MappedFile.Use.CONFINED);
    try (WordFile opened = WordFile.open(directory.pathOf(name), true)) {
      FileIdentity found = FileIdentity.of(opened);
      if (isHeir ? found.id != lease.identity.id : !found.equals(lease.identity)) {
        return false;
      }
      SketchFile file = SketchFile.map(directory, name, opened, true, mapping);
      lease.brief(file);
      return runOn(file, work, lease);
    } catch (NoSuchFileException e) {
      return false;
    } finally {
      mapping.unmap();
    }
  }

  /** Says false if the work must be done again, on the file that this one was rebuilt into. */
  private static boolean runOn(
      SketchFile file, IoBiConsumer<WriterLease, SketchFile> work, WriterLease lease)
      throws IOException {
    work.accept(lease, file);
    return !lease.mayHaveHeir || file.isStillFound();
  }

  /** A lease on a rebuilt file owes all that those on its earlier files did. */
  private void dropAncestors(WriterLease heir) {
    if (heir.mayHaveHeir) {
      for (WriterLease lease : leases.values()) {
        if (lease.identity.id == heir.identity.id
            && !lease.identity.equals(heir.identity)
            && lease.mappedFile() == null
            && lease.name().equals(heir.name())) {
          drop(lease);
        }
      }
    }
  }
}
