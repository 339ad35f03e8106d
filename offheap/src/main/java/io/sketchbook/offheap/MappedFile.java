package io.sketchbook.offheap;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The mapped ranges of one file, which are unmapped together once no call uses them. No collection
 * is involved: the owner {@linkplain #retire retires} the file, which refuses new {@link Pin}s, and
 * {@linkplain #unmapUnused unmaps} it when the last has ended.
 *
 * <p>A pin is usually a count, which costs two atomic updates. A call for one key needs none where
 * the JDK can stop it and the caller can simply try again. Otherwise, once the file has proved
 * busy, such calls take a {@link ThreadPin}, which is nearly free but makes unmapping dear.
 */
public final class MappedFile {
  /** Who uses a file's mappings, and what it would cost to stop a call half-way. */
  public enum Use {
    /** One thread, which also unmaps. */
    CONFINED,
    /** Any thread. The file is retired only once half an update can do no more harm. */
    SHARED,
    /** Any thread. The file may be retired at any time, so each update must run to its end. */
    SHARED_UPDATES_FINISH
  }

  private static final AtomicLong IDS = new AtomicLong();

  static final int CALLS_UNTIL_BUSY = 1000;

  private final long id = IDS.incrementAndGet();
  private final boolean shared;
  private boolean pinsUpdates;
  private final List<Words> ranges = new CopyOnWriteArrayList<>();
  private final CountedPin countedPin = new CountedPin();
  private volatile boolean retired;

  /** Set under a counted pin, so whoever sees that pin end sees this too. */
  private boolean busy;

  /** May miss calls that race. */
  private int calls;

  private boolean unmapped;

  public MappedFile(Use use) {
    shared = use != Use.CONFINED;
    pinsUpdates = !Mapping.STOPS_RUNNING_CALLS || use == Use.SHARED_UPDATES_FINISH;
  }

  /** Says whether {@link Use#SHARED} makes updates any quicker in this JVM. */
  public static boolean canSkipPins() {
    return Mapping.STOPS_RUNNING_CALLS;
  }

  /** Makes each update run to its end, whatever the use. No other thread may have seen the file. */
  public void finishUpdates() {
    pinsUpdates = true;
  }

  /** Maps one more range of the file. */
  public synchronized Words map(WordFile file, long offset, long length) throws IOException {
    if (unmapped) {
      throw new UnmappedException();
    }
    Words words = file.map(offset, length, shared);
    ranges.add(words);
    return words;
  }

  /** Returns how many of the process's limited mappings the file takes. */
  public int mappingCount() {
    int count = 0;
    for (Words words : ranges) {
      count += words.mappingCount();
    }
    return count;
  }

  /** Guards a query for one key, which may still end in an {@link UnmappedException}. */
  public @Nullable Pin pinForQuery() {
    return Mapping.STOPS_RUNNING_CALLS ? null : pinBriefly();
  }

  /** Guards an update for one key, as the file's {@link Use} requires. */
  public @Nullable Pin pinForUpdate() {
    return pinsUpdates ? pinBriefly() : null;
  }

  /**
   * Keeps the file mapped until the pin is closed.
   *
   * @throws UnmappedException if it is retired
   */
  public Pin pin() {
    if (!tryPin()) {
      throw new UnmappedException();
    }
    return countedPin;
  }

  /**
   * Takes the same pin for a caller that ends it by {@link #unpin}. Says false if it is retired.
   */
  public boolean tryPin() {
    countedPin.count.incrementAndGet();
    if (retired) {
      unpin();
      return false;
    }
    return true;
  }

  public void unpin() {
    countedPin.close();
  }

  /** Returns once every range is on the disk. The caller has a pin, or can bear being stopped. */
  public void force() throws IOException {
    try {
      for (Words words : ranges) {
        words.force();
      }
    } catch (IllegalStateException closed) {
      throw new UnmappedException();
    }
  }

  /** Dirties every page, so that the next {@link #force} writes those that it once failed to. */
  public void touchAll() {
    for (Words words : ranges) {
      for (long offset = 0; offset < words.byteSize(); offset += WordFile.PAGE_BYTES) {
        words.getAndAdd(offset, 0);
      }
      words.getAndAdd(words.byteSize() - Long.BYTES, 0);
    }
  }

  /** Refuses further pins. Calls that have one go on. */
  public void retire() {
    retired = true;
  }

  public boolean isRetired() {
    return retired;
  }

  /** Unmaps those of these retired files that no call uses, and returns the others. */
  public static List<MappedFile> unmapUnused(Collection<MappedFile> files) {
    List<MappedFile> inUse = new ArrayList<>();
    List<MappedFile> busyOnes = new ArrayList<>();
    for (MappedFile file : files) {
      if (file.countedPin.count.get() > 0) {
        inUse.add(file);
      } else if (file.busy) {
        busyOnes.add(file);
      } else {
        file.unmap();
      }
    }
    // A first look spares the flush while a long call plainly goes on.
    if (setAsidePinned(busyOnes, inUse)) {
      ThreadPin.flushSlots();
      setAsidePinned(busyOnes, inUse);
      busyOnes.forEach(MappedFile::unmap);
    }
    return inUse;
  }

  /** Unmaps at once. Only for a file that no other thread has seen. */
  public synchronized void unmap() {
    retired = true;
    unmapped = true;
    ranges.forEach(Words::close);
  }

  /** Moves the files that a slot names to the second list, and says whether any are left. */
  private static boolean setAsidePinned(List<MappedFile> files, List<MappedFile> inUse) {
    if (!files.isEmpty()) {
      Set<Long> pinned = ThreadPin.pinnedIds();
      files.removeIf(file -> pinned.contains(file.id) && inUse.add(file));
    }
    return !files.isEmpty();
  }

  private Pin pinAndCountCall() {
    Pin pin = pin();
    if (!busy && ++calls >= CALLS_UNTIL_BUSY) {
      busy = ThreadPin.AVAILABLE;
    }
    return pin;
  }

  private Pin pinBriefly() {
    ThreadPin pin = busy ? ThreadPin.tryPin(id) : null;
    if (pin == null) {
      return pinAndCountCall();
    }
    if (retired) {
      pin.close();
      throw new UnmappedException();
    }
    return pin;
  }

  private static final class CountedPin implements Pin {
    final AtomicInteger count = new AtomicInteger();

    @Override
    public void close() {
      count.decrementAndGet();
    }
  }
}
