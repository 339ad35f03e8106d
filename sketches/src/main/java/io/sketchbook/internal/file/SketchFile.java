package io.sketchbook.internal.file;

import static io.sketchbook.format.internal.Header.STATE_OFFSET;

import io.sketchbook.format.SketchFormatException;
import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Layout;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.internal.kernel.Extents;
import io.sketchbook.internal.kernel.Host;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.internal.kernel.Successors;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.MappedFile;
import io.sketchbook.offheap.UnmappedException;
import io.sketchbook.offheap.WordFile;
import io.sketchbook.offheap.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One mapped sketch file, and whether it still is a sketch of its store. All handles that a store
 * gives out for the name share it. Every call that reads the file needs a pin of {@link #mapping}.
 *
 * <p>The hot paths ask one question: is the state word what it was when we last looked into it?
 * Anything that needs attention, in this process or another, makes the answer no.
 */
public final class SketchFile extends Host {
  private static final AtomicLongFieldUpdater<SketchFile> KNOWN_STATE =
      AtomicLongFieldUpdater.newUpdater(SketchFile.class, "knownState");

  private static final AtomicLongFieldUpdater<SketchFile> MARKED_STATE =
      AtomicLongFieldUpdater.newUpdater(SketchFile.class, "markedState");

  /** A bit that no state word has, so that a remembered state with it matches none. */
  private static final long LOOK_AGAIN = 1L << 54;

  /** What the store that shares a file among handles does for it. */
  public interface Owner {
    /** Returns once the file's writer mark covers an update that has been or will be made. */
    void markWriter(SketchFile file, boolean mayHaveUpdated) throws IOException;

    void mappedMore(SketchFile file);

    void resumeRebuild(String name);
  }

  public final StoreDirectory directory;

  /** The path by which the file was opened. */
  public final Path path;

  public final FileIdentity identity;
  public final FileLocation location;
  public final Layout layout;
  public final MappedFile mapping;
  public final boolean writable;
  public final WriteBack writeBack;

  /** The state word in which queries need no further check. */
  private volatile long knownState = LOOK_AGAIN;

  /** The state word in which updates need none, since the writer mark has been checked too. */
  private volatile long markedState = LOOK_AGAIN;

  private volatile int knownNotices = -1;
  private volatile long sketchId;
  private volatile boolean used;
  private volatile boolean wasMarked;
  private volatile @Nullable FileExtents extents;
  private volatile @Nullable Owner owner;
  private final @Nullable OverlayWatch overlayWatch;

  /** Validates the header of an open file, and maps the range that it describes. */
  public static SketchFile map(
      StoreDirectory directory, String name, WordFile file, boolean writable, MappedFile mapping)
      throws IOException {
    ByteBuffer header = Header.allocate();
    Layout layout = Headers.read(file, header);
    Words words = mapping.map(file, 0, layout.byteSize());
    if (words.getVolatile(Header.FILE_ID_OFFSET) != header.getLong(Header.FILE_ID_OFFSET)) {
      throw new NoSuchFileException(
          file.path() + ", which was replaced while it was being opened,");
    }
    return new SketchFile(directory, name, file, writable, mapping, layout, words);
  }

  private SketchFile(
      StoreDirectory directory,
      String name,
      WordFile file,
      boolean writable,
      MappedFile mapping,
      Layout layout,
      Words words) {
    super(words);
    this.layout = layout;
    this.directory = directory;
    this.writable = writable;
    this.mapping = mapping;
    path = file.path();
    identity = new FileIdentity(file.inode(), words.getVolatile(Header.FILE_ID_OFFSET));
    sketchId = readSketchId();
    location = new FileLocation(directory, name, path, identity, words);
    OverlayBell bell = directory.overlayBell();
    overlayWatch = writable || bell == null ? null : new OverlayWatch(bell, location, words);
    writeBack = new WriteBack(this);
    if (layout.hasSuccessors()) {
      mapping.finishUpdates(); // Half an update may be a win, which lives on in the successor.
    }
  }

  /** Returns the file in which a store keeps a kernel. */
  public static SketchFile of(Kernel kernel) {
    return (SketchFile) kernel.host;
  }

  public String name() {
    return location.name();
  }

  @Override
  public boolean mayHaveLostAdds() {
    return WriterMark.mayHaveLostAdds(this);
  }

  @Override
  public boolean isPrivate() {
    return location.isDraft();
  }

  /** Says whether this file goes on with the sketch of an earlier one, and was not made anew. */
  public boolean continues(SketchFile earlier) {
    return layout.kind() == earlier.layout.kind()
        && (sketchId == earlier.sketchId
            || identity.isOfFormat1()
            || identity.equals(earlier.identity)
            || isHeirOf(earlier));
  }

  /** Says whether this file has all that an earlier one ever got, since rebuilds led to it. */
  public boolean isHeirOf(SketchFile earlier) {
    return layout.hasSuccessors() && identity.id == earlier.identity.id;
  }

  public long sketchId() {
    return sketchId;
  }

  /** Says whether a query may use this file. If not, the handle must look for the sketch anew. */
  public boolean isCurrent() {
    return words.getVolatile(STATE_OFFSET) == knownState || (!mapping.isRetired() && isLive());
  }

  /**
   * Says whether the file is current, and if so leaves a pin, which the caller must end by {@code
   * mapping.unpin}.
   */
  public boolean pinIfCurrent() {
    if (!mapping.tryPin()) {
      return false;
    }
    boolean current = false;
    try {
      current = isCurrent();
      return current;
    } finally {
      if (!current) {
        mapping.unpin();
      }
    }
  }

  /**
   * Says whether an update may begin. Records the forms of key first, so that no reader finds a key
   * of a form that it was not told of.
   */
  public boolean beginUpdate(int keyForms) {
    return (markedState & (keyForms | LOOK_AGAIN)) == keyForms || prepareUpdate(keyForms);
  }

  /** Says whether the update that was just made counts. If not, nobody will read this file. */
  public boolean confirmUpdate() {
    return words.getVolatile(STATE_OFFSET) == markedState || checkMark();
  }

  @Override
  public void requireWriterMark() {
    if (owner != null && !WriterMark.isSynced(WriterMark.of(this)) && !checkMark()) {
      throw new UnmappedException();
    }
  }

  /** Says whether the file may have lost its name: that is announced, or could not be. */
  public boolean mayHaveMoved() {
    long state = words.getVolatile(STATE_OFFSET);
    return !CheckedWord.isIntact(state) || StateWord.announcement(state) != StateWord.SETTLED;
  }

  @Override
  public long knownState() {
    return knownState;
  }

  /**
   * Catches up with the state word, and says false once the file has been deleted or replaced.
   * Waits for nobody: while an announcement stands, every call asks the directory.
   */
  @Override
  public boolean isLive() {
    try {
      return refresh();
    } catch (IOException e) {
      throw FileErrors.cannot("check", location.path(), e);
    }
  }

  /** Says whether the store still has the file, and changes nothing in the file or its mapping. */
  public boolean isStillFound() throws IOException {
    boolean found = location.update();
    sketchId = readSketchId();
    return found;
  }

  /** Sends the next call of every handle off the hot path. */
  public void demandCheck() {
    KNOWN_STATE.getAndUpdate(this, known -> known | LOOK_AGAIN);
    demandCheckOfUpdates();
  }

  private void demandCheckOfUpdates() {
    // A value of its own, so that a check which began earlier cannot overwrite it.
    markedState = LOOK_AGAIN | ThreadLocalRandom.current().nextLong();
  }

  public void noteUse() {
    if (!used) {
      used = true;
    }
  }

  /** Has the next call note its use, which costs the hot paths nothing. */
  public void watchForUse() {
    used = false;
    demandCheck();
  }

  public boolean wasUsed() {
    return used;
  }

  /** Lets no further call begin. */
  public void retire() {
    mapping.retire();
    demandCheck();
  }

  public void belongTo(Owner store) {
    owner = store;
  }

  @Override
  public Extents extents(Extents.Reader reader) {
    FileExtents created = new FileExtents(this, reader);
    created.catchUp();
    extents = created;
    return created;
  }

  @Override
  public Successors successors() {
    return new SuccessorFiles(this);
  }

  @Override
  public boolean tryUpkeep(String verb, BooleanSupplier work) {
    long lock = StoreDirectory.upkeepLock(identity);
    return FileErrors.call(verb, path, () -> directory.locks().ifFree(lock, work::getAsBoolean));
  }

  @Override
  public void upkeep(String verb, Runnable work) {
    long lock = StoreDirectory.upkeepLock(identity);
    FileErrors.run(
        verb,
        path,
        () ->
            directory
                .locks()
                .underLock(
                    lock,
                    () -> {
                      work.run();
                      return true;
                    }));
  }

  /** Maps a further range of this file, to give it up with the first. */
  Words mapMore(WordFile file, long offset, long length) throws IOException {
    Words more = mapping.map(file, offset, length);
    Owner store = owner;
    if (store != null) {
      store.mappedMore(this);
    }
    return more;
  }

  void resumeRebuildInHeir() {
    Owner store = owner;
    if (store != null) {
      store.resumeRebuild(name());
    }
  }

  @Override
  public SketchFormatException damaged(String cause) {
    return SketchFormatException.damaged(location.path(), cause);
  }

  @Override
  public String toString() {
    return directory.describe(name());
  }

  private boolean refresh() throws IOException {
    noteUse();
    OverlayWatch watch = overlayWatch != null && overlayWatch.isNeeded() ? overlayWatch : null;
    if (watch != null && watch.isLeftBehind()) {
      return false;
    }
    while (true) {
      long known = knownState;
      // A damaged word can carry no announcement.
      if (!CheckedWord.isIntact(words.getVolatile(STATE_OFFSET)) && !isStillFound()) {
        return false;
      }
      long state = state();
      boolean settled = StateWord.announcement(state) == StateWord.SETTLED;
      if (!settled || StateWord.notices(state) != knownNotices) {
        if (!isStillFound()) {
          return false;
        }
        knownNotices = StateWord.notices(state);
        if (!settled && writable && withdrawAnnouncement()) {
          continue;
        }
      }
      FileExtents more = extents;
      if (more != null && StateWord.growths(state) != StateWord.growths(known) && !more.catchUp()) {
        return false;
      }
      long next = settled && watch == null ? state : state | LOOK_AGAIN;
      if (next == known) {
        return stayRetired();
      } else if (KNOWN_STATE.compareAndSet(this, known, next)) {
        // A flag can change back, and updates would then never notice that this state is over.
        demandCheckOfUpdates();
        return stayRetired();
      }
    }
  }

  /** A free lock shows that the announcer is dead or done. */
  private boolean withdrawAnnouncement() throws IOException {
    return directory
        .locks()
        .ifFree(
            StoreDirectory.NAMES_LOCK,
            () -> {
              if (directory.holds(name(), identity)) {
                updateState(state -> StateWord.announce(state, StateWord.SETTLED));
              }
              return true;
            });
  }

  private boolean prepareUpdate(int keyForms) {
    directory.requireWritable();
    if (!isCurrent() || !checkMark()) {
      return false;
    }
    raise(keyForms);
    return true;
  }

  /** Finds a state word that stood all the while that the mark and then the name were checked. */
  private boolean checkMark() {
    try {
      while (refresh()) {
        long state = knownState;
        long marked = markedState;
        Owner store = owner;
        if (store != null) {
          store.markWriter(this, wasMarked);
          wasMarked = true; // No update has gone through this mapping before.
        }
        if (refresh() && ((knownState ^ state) & ~LOOK_AGAIN) == 0) {
          MARKED_STATE.compareAndSet(this, marked, state);
          return stayRetired();
        }
      }
      return false;
    } catch (IOException e) {
      throw FileErrors.cannot("write to", location.path(), e);
    }
  }

  /** Keeps a check that raced with {@link #retire} from opening the hot paths again. */
  private boolean stayRetired() {
    if (mapping.isRetired()) {
      demandCheck();
    }
    return true;
  }

  private long readSketchId() {
    long word = words.getVolatile(Header.SKETCH_ID_OFFSET);
    return CheckedWord.isIntact(word) ? word & CheckedWord.VALUE_MASK : sketchId;
  }
}
