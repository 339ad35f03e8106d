package io.sketchbook;

import static io.sketchbook.format.Header.STATE_OFFSET;

import io.sketchbook.format.CheckedWord;
import io.sketchbook.format.Header;
import io.sketchbook.format.Layout;
import io.sketchbook.format.SketchFormatException;
import io.sketchbook.format.StateWord;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.WordFile;
import io.sketchbook.offheap.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.function.BooleanSupplier;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One mapped sketch file, and whether it still is the sketch of its name. All handles that a store
 * gives out for the name share it.
 *
 * <p>The hot path asks only {@link #isQuiet}: is the state word what it was when we last looked
 * into it? Anything that needs attention, in this process or another, makes the answer no.
 */
final class SketchFile {
  private static final AtomicLongFieldUpdater<SketchFile> KNOWN_STATE =
      AtomicLongFieldUpdater.newUpdater(SketchFile.class, "knownState");

  // Bits that no state word has, so that a known state with one of them is never quiet.
  private static final long UNSETTLED = 1L << 54;
  private static final long DETACHED = 1L << 55;

  final StoreDirectory directory;
  final String name;
  final Path path;
  final long identity;
  final Layout layout;
  final Words words;
  final boolean writable;

  private final List<Words> mappings = new ArrayList<>();
  private volatile long knownState = UNSETTLED;
  private volatile int knownMoves = -1;
  private volatile @Nullable IOException syncFailure;
  private volatile BooleanSupplier mapGrowth = () -> true;

  SketchFile(StoreDirectory directory, String name, WordFile file, boolean writable)
      throws IOException {
    this.directory = directory;
    this.name = name;
    this.writable = writable;
    path = file.path();
    identity = file.identity();
    layout = readLayout(file);
    words = file.map(0, layout.byteSize());
    mappings.add(words);
  }

  static Layout readLayout(WordFile file) throws IOException {
    ByteBuffer header = Header.allocate();
    file.read(0, header);
    if (header.position() == Header.LENGTH) {
      // A read copies bytes, and so could tear a word that a writer is changing.
      file.mapBriefly(
          0,
          Header.LENGTH,
          mapped -> {
            for (int offset = STATE_OFFSET; offset < Header.LENGTH; offset += Long.BYTES) {
              header.putLong(offset, mapped.getVolatile(offset));
            }
          });
    }
    return Header.decode(header, file.length(), file.path());
  }

  /** Says whether the file has yet to get its name, so that nobody else can see it. */
  boolean isDraft() {
    return !path.equals(directory.pathOf(name));
  }

  boolean isQuiet() {
    return words.getVolatile(STATE_OFFSET) == knownState;
  }

  boolean isCurrent() {
    return isQuiet() || refresh();
  }

  /** Says whether the file has lost its name, or may be about to. */
  boolean hasAnnouncement() {
    long state = words.getVolatile(STATE_OFFSET);
    return CheckedWord.isIntact(state) && StateWord.announcement(state) != StateWord.SETTLED;
  }

  /** Returns the state as of the last {@link #refresh}, without touching the file. */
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
    updateState(state -> StateWord.with(state, flags));
  }

  /**
   * Catches up with the state word, and says whether this file is still attached and under its
   * name. Waits for nobody: while an announcement stands, every call asks the directory.
   */
  boolean refresh() {
    try {
      while (true) {
        long known = knownState;
        if ((known & DETACHED) != 0) {
          return false;
        }
        // A damaged word can carry no announcement.
        if (!CheckedWord.isIntact(words.getVolatile(STATE_OFFSET))
            && !directory.holds(name, identity)) {
          return false;
        }
        long state = state();
        boolean settled = StateWord.announcement(state) == StateWord.SETTLED;
        if (!settled || StateWord.moves(state) != knownMoves) {
          if (!directory.holds(name, identity)) {
            return false;
          }
          knownMoves = StateWord.moves(state);
          if (!settled && writable && withdrawAnnouncement()) {
            continue;
          }
        }
        if (StateWord.growths(state) != StateWord.growths(known) && !mapGrowth.getAsBoolean()) {
          return false;
        }
        if (KNOWN_STATE.compareAndSet(this, known, settled ? state : state | UNSETTLED)) {
          return true;
        }
      }
    } catch (IOException e) {
      throw FileErrors.cannot("check", path, e);
    }
  }

  /** A free lock shows that the announcer is dead or done. */
  private boolean withdrawAnnouncement() throws IOException {
    return directory
        .locks()
        .ifFree(
            StoreDirectory.NAMES_LOCK,
            () -> {
              if (directory.holds(name, identity)) {
                updateState(state -> StateWord.announce(state, StateWord.SETTLED));
              }
              return true;
            });
  }

  /** Returns the name that this file has now, which a replacement may have changed or taken. */
  @Nullable String presentName() throws IOException {
    if (directory.holds(name, identity)) {
      return name;
    }
    long state = words.getVolatile(STATE_OFFSET);
    boolean moved =
        StateWord.announcement(state) == StateWord.MOVING || StateWord.moves(state) != knownMoves;
    return moved ? directory.nameOf(identity) : null;
  }

  /** Returns the name under which this file was replaced, to which it may have moved unnoticed. */
  @Nullable String lastName() throws IOException {
    long word = words.getVolatile(Header.LAST_NAME_OFFSET);
    if (word == Header.lastName(name)) {
      return name;
    }
    return directory.names().stream()
        .filter(other -> word == Header.lastName(other))
        .findAny()
        .orElse(null);
  }

  /** Says false once the sketch has been deleted or replaced. */
  boolean isInStore() {
    try {
      return isCurrent() || presentName() != null;
    } catch (IOException e) {
      throw FileErrors.cannot("check", path, e);
    }
  }

  /** Opens this file again, wherever it is now. Returns null if the store no longer has it. */
  @Nullable WordFile reopen() throws IOException {
    // By its path first, since a draft has no name yet.
    WordFile file = reopenAt(path);
    for (String present; file == null && (present = presentName()) != null; ) {
      file = reopenAt(directory.pathOf(present));
    }
    return file;
  }

  private @Nullable WordFile reopenAt(Path place) throws IOException {
    try {
      if (WordFile.identityOf(place) == identity) {
        WordFile file = WordFile.open(place, writable);
        if (file.identity() == identity) {
          return file;
        }
        file.close();
      }
    } catch (NoSuchFileException expected) {
      // It has lost that name.
    }
    return null;
  }

  /** Returns once every update is on the disk, unless the sketch was deleted or replaced. */
  void sync() throws IOException {
    try (WordFile file = reopen()) {
      if (file != null) {
        flush(file);
        return;
      }
      long state = words.getVolatile(STATE_OFFSET);
      if (CheckedWord.isIntact(state) && StateWord.announcement(state) == StateWord.SETTLED) {
        throw new NoSuchSketchException(
            path
                + " was moved or removed behind the store's back, so its adds are not kept;"
                + " use the store's delete and replace on sketches that may be open");
      }
    }
  }

  /** Linux reports a failed write-back once, and then calls the pages clean. So we remember it. */
  private void flush(WordFile file) throws IOException {
    IOException earlier = syncFailure;
    if (earlier != null) {
      throw new IOException("an earlier sync failed: " + earlier.getMessage(), earlier);
    }
    try {
      file.sync();
    } catch (IOException e) {
      syncFailure = e instanceof NoSuchFileException ? null : e;
      throw e;
    }
  }

  /** Takes what maps new stages before a state that counts them is known, and says if it could. */
  void onGrowth(BooleanSupplier action) {
    mapGrowth = action;
  }

  /** Takes a further mapping of this file, to give it up with the first. */
  synchronized Words adopt(Words mapping) {
    if (mappings.isEmpty()) {
      mapping.abandon();
    } else {
      mappings.add(mapping);
    }
    return mapping;
  }

  /** Makes every later call on a handle leave the hot path, and look for the sketch anew. */
  void detach() {
    KNOWN_STATE.getAndUpdate(this, known -> known | DETACHED);
  }

  /**
   * Gives up the mappings.
   *
   * @param inUse whether calls that are running must be able to finish
   */
  synchronized void unmap(boolean inUse) {
    mappings.forEach(inUse ? Words::abandon : Words::close);
    mappings.clear();
  }

  SketchFormatException damaged(String cause) {
    return SketchFormatException.damaged(path, cause);
  }

  @Override
  public String toString() {
    return "'" + name + "' (" + directory.pathOf(name) + ")";
  }
}
