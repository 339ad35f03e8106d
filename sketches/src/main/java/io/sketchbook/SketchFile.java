package io.sketchbook;

import static io.sketchbook.format.internal.Header.STATE_OFFSET;

import io.sketchbook.format.SketchFormatException;
import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Layout;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.MappedFile;
import io.sketchbook.offheap.WordFile;
import io.sketchbook.offheap.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.function.BooleanSupplier;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One mapped sketch file, and whether it still is a sketch of its store. All handles that a store
 * gives out for the name share it. Every call that reads the file needs a pin of {@link #mapping}.
 *
 * <p>The hot paths ask one question: is the state word what it was when we last looked into it?
 * Anything that needs attention, in this process or another, makes the answer no.
 */
final class SketchFile {
  private static final AtomicLongFieldUpdater<SketchFile> KNOWN_STATE =
      AtomicLongFieldUpdater.newUpdater(SketchFile.class, "knownState");

  private static final AtomicLongFieldUpdater<SketchFile> MARKED_STATE =
      AtomicLongFieldUpdater.newUpdater(SketchFile.class, "markedState");

  /** A bit that no state word has, so that a remembered state with it matches none. */
  private static final long LOOK_AGAIN = 1L << 54;

  /** What the store that shares a file among handles does for it. */
  interface Owner {
    /** Returns once the file's writer mark covers an update that has been or will be made. */
    void markWriter(SketchFile file) throws IOException;

    void mappedMore(SketchFile file);
  }

  final StoreDirectory directory;

  /** The path by which the file was opened. */
  final Path path;

  final FileIdentity identity;
  final FileLocation location;
  final Layout layout;
  final MappedFile mapping;
  final Words words;
  final boolean writable;
  final WriteBack writeBack;

  /** Whether a merge into this file goes into a copy when it has no writer. Its cells say so. */
  volatile boolean isMergedByCopy;

  /** The state word in which queries need no further check. */
  private volatile long knownState = LOOK_AGAIN;

  /** The state word in which updates need none, since the writer mark has been checked too. */
  private volatile long markedState = LOOK_AGAIN;

  private volatile int knownNotices = -1;
  private volatile long sketchId;
  private volatile boolean used;
  private volatile BooleanSupplier mapGrowth = () -> true;
  private volatile @Nullable Owner owner;
  private final @Nullable OverlayWatch overlayWatch;

  SketchFile(
      StoreDirectory directory, String name, WordFile file, boolean writable, MappedFile mapping)
      throws IOException {
    this.directory = directory;
    this.writable = writable;
    this.mapping = mapping;
    path = file.path();
    ByteBuffer header = Header.allocate();
    layout = readLayout(file, header);
    identity = new FileIdentity(file.inode(), header.getLong(Header.FILE_ID_OFFSET));
    words = mapping.map(file, 0, layout.byteSize());
    if (words.getVolatile(Header.FILE_ID_OFFSET) != header.getLong(Header.FILE_ID_OFFSET)) {
      throw new NoSuchFileException(path + ", which was replaced while it was being opened,");
    }
    sketchId = readSketchId();
    location = new FileLocation(directory, name, path, identity, words);
    OverlayBell bell = directory.overlayBell();
    overlayWatch = writable || bell == null ? null : new OverlayWatch(bell, location, words);
    writeBack = new WriteBack(this);
  }

  /** Reads and validates the header of a file. */
  static Layout readLayout(WordFile file, ByteBuffer header) throws IOException {
    file.read(0, header.clear());
    while (true) {
      try {
        return Header.decode(header.clear(), file.length(), file.path());
      } catch (SketchFormatException e) {
        // A read copies bytes, and so may have torn a word that a writer was changing.
        ByteBuffer first = Header.allocate().put(header.clear()).clear();
        file.read(0, header.clear());
        if (first.equals(header.clear())) {
          throw e;
        }
      }
    }
  }

  String name() {
    return location.name();
  }

  /** Says whether the file has yet to get its name, so that nobody else can see it. */
  boolean isDraft() {
    return location.isDraft();
  }

  /** Says whether this file goes on with the sketch of an earlier one, and was not made anew. */
  boolean continues(SketchFile earlier) {
    return layout.kind() == earlier.layout.kind()
        && (sketchId == earlier.sketchId
            || identity.isOfFormat1()
            || identity.equals(earlier.identity));
  }

  long sketchId() {
    return sketchId;
  }

  /** Says whether a query may use this file. If not, the handle must look for the sketch anew. */
  boolean isCurrent() {
    return words.getVolatile(STATE_OFFSET) == knownState || (!mapping.isRetired() && isInStore());
  }

  /** Says the same, and if so leaves a pin, which the caller must end by {@code mapping.unpin}. */
  boolean pinIfCurrent() {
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
  boolean beginUpdate(int keyForms) {
    return (markedState & (keyForms | LOOK_AGAIN)) == keyForms || prepareUpdate(keyForms);
  }

  /** Says whether the update that was just made counts. If not, nobody will read this file. */
  boolean confirmUpdate() {
    return words.getVolatile(STATE_OFFSET) == markedState || checkMark();
  }

  /** Says whether the file may have lost its name: that is announced, or could not be. */
  boolean mayHaveMoved() {
    long state = words.getVolatile(STATE_OFFSET);
    return !CheckedWord.isIntact(state) || StateWord.announcement(state) != StateWord.SETTLED;
  }

  /** Returns the state as of the last check, without touching the file. */
  long knownState() {
    return knownState;
  }

  long state() {
    return checkedWord(STATE_OFFSET);
  }

  long checkedWord(long offset) {
    long word = words.getVolatile(offset);
    if (!CheckedWord.isIntact(word)) {
      throw damaged("its header word at " + offset + " fails its check");
    }
    return word;
  }

  void updateState(LongUnaryOperator change) {
    long state;
    do {
      state = state();
    } while (!words.compareAndSet(STATE_OFFSET, state, change.applyAsLong(state)));
  }

  void raise(int flags) {
    if (!StateWord.has(state(), flags)) {
      updateState(state -> StateWord.with(state, flags));
    }
  }

  /**
   * Catches up with the state word, and says false once the file has been deleted or replaced.
   * Waits for nobody: while an announcement stands, every call asks the directory.
   */
  boolean isInStore() {
    try {
      return refresh();
    } catch (IOException e) {
      throw FileErrors.cannot("check", location.path(), e);
    }
  }

  /** Says the same, and changes nothing in the file or its mapping. */
  boolean isStillFound() throws IOException {
    boolean found = location.update();
    sketchId = readSketchId();
    return found;
  }

  /** Sends the next call of every handle off the hot path. */
  void demandCheck() {
    KNOWN_STATE.getAndUpdate(this, known -> known | LOOK_AGAIN);
    // A value of its own, so that a check which began earlier cannot overwrite it.
    markedState = LOOK_AGAIN | ThreadLocalRandom.current().nextLong();
  }

  void noteUse() {
    if (!used) {
      used = true;
    }
  }

  /** Has the next call note its use, which costs the hot paths nothing. */
  void watchForUse() {
    used = false;
    demandCheck();
  }

  boolean wasUsed() {
    return used;
  }

  /** Lets no further call begin. */
  void retire() {
    mapping.retire();
    demandCheck();
  }

  void belongTo(Owner store) {
    owner = store;
  }

  /** Takes what maps new stages before a state that counts them is known, and says if it could. */
  void onGrowth(BooleanSupplier action) {
    mapGrowth = action;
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

  SketchFormatException damaged(String cause) {
    return SketchFormatException.damaged(location.path(), cause);
  }

  @Override
  public String toString() {
    return "'" + name() + "' (" + location.path() + ")";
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
      if (StateWord.growths(state) != StateWord.growths(known) && !mapGrowth.getAsBoolean()) {
        return false;
      }
      long next = settled && watch == null ? state : state | LOOK_AGAIN;
      if (next == known || KNOWN_STATE.compareAndSet(this, known, next)) {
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
          store.markWriter(this);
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
