package io.sketchbook;

import io.sketchbook.offheap.MappedFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * The attachments of one store: by name, and in the order in which they are evicted once they take
 * too many mappings. The older half are on probation, and one that is used there starts over. So a
 * sketch in use stays, and a miss has a constant cost.
 *
 * <p>An update to an evictable file must pin it. Where that costs time, the first few files that a
 * store writes are <em>resident</em> instead: never evicted, and so in need of no pin. Most
 * programs have no others.
 */
final class MappingCache {
  private static final int MAX_RESIDENTS_IN_JVM = 1024;
  private static final AtomicInteger residentsInJvm = new AtomicInteger();
  private static final AtomicInteger mappingsInJvm = new AtomicInteger();

  /** Up to one in this many mappings goes to residents, and as many are evicted at a time. */
  private static final int SHARE = 64;

  private static final class Entry {
    final Attachment attachment;
    String name;
    int mappings;

    Entry(Attachment attachment, String name) {
      this.attachment = attachment;
      this.name = name;
    }
  }

  private final int limit;
  private final Map<String, Attachment> byName = new ConcurrentHashMap<>();
  private final Map<SketchFile, Entry> entries = new HashMap<>();
  private final Set<Attachment> recent = new LinkedHashSet<>();
  private final Set<Attachment> onProbation = new LinkedHashSet<>();
  private volatile int mappings;
  private volatile int residents;

  MappingCache(int limit) {
    this.limit = limit;
  }

  static int mappingsInJvm() {
    return mappingsInJvm.get();
  }

  int mappings() {
    return mappings;
  }

  /** Returns how the next file should be mapped. */
  MappedFile.Use useFor(boolean writable) {
    boolean resident =
        MappedFile.canSkipPins()
            && residents < limit / SHARE
            && residentsInJvm.get() < MAX_RESIDENTS_IN_JVM;
    return !writable || resident ? MappedFile.Use.SHARED : MappedFile.Use.SHARED_UPDATES_FINISH;
  }

  @Nullable Attachment get(String name) {
    return byName.get(name);
  }

  synchronized List<Attachment> all() {
    return entries.values().stream().map(entry -> entry.attachment).toList();
  }

  /** Adds an attachment, unless its name has one. */
  synchronized boolean add(String name, Attachment attachment) {
    if (byName.putIfAbsent(name, attachment) != null) {
      return false;
    }
    entries.put(attachment.file, new Entry(attachment, name));
    countResident(attachment, 1);
    recount(attachment.file);
    if (!isResident(attachment)) {
      recent.add(attachment);
    }
    if (mappings > limit / 2) {
      fillProbation();
    }
    return true;
  }

  /** Removes an attachment, and says whether this call did. */
  synchronized boolean remove(Attachment attachment) {
    Entry entry = entries.remove(attachment.file);
    if (entry != null) {
      byName.remove(entry.name, attachment);
      recent.remove(attachment);
      onProbation.remove(attachment);
      countResident(attachment, -1);
      countMappings(-entry.mappings);
    }
    return entry != null;
  }

  /** Files an attachment under the name to which its file has moved, if that has none. */
  synchronized void followMove(Attachment attachment) {
    Entry entry = entries.get(attachment.file);
    if (entry != null && !entry.name.equals(attachment.file.name())) {
      byName.remove(entry.name, attachment);
      entry.name = attachment.file.name();
      byName.putIfAbsent(entry.name, attachment);
    }
  }

  synchronized void recount(SketchFile file) {
    Entry entry = entries.get(file);
    if (entry != null) {
      int count = file.mapping.mappingCount();
      countMappings(count - entry.mappings);
      entry.mappings = count;
    }
  }

  /** Returns how many mappings should go: none, or a share at once, which unmaps more cheaply. */
  int excess() {
    int over = mappings - limit;
    return over > 0 ? over + Math.min(limit / SHARE, 256) : 0;
  }

  /** Removes and returns attachments with this many mappings, or as many as can be evicted. */
  synchronized List<Attachment> takeVictims(int count, SketchFile spared) {
    List<Attachment> victims = new ArrayList<>();
    int target = mappings - count;
    int chances = entries.size(); // Or else files that are all in constant use would stay.
    while (mappings > target && recent.size() + onProbation.size() > (isListed(spared) ? 1 : 0)) {
      fillProbation();
      Attachment oldest = takeOldest(onProbation);
      if (oldest.file == spared || (oldest.file.wasUsed() && chances-- > 0)) {
        recent.add(oldest);
      } else {
        remove(oldest);
        victims.add(oldest);
      }
    }
    return victims;
  }

  private boolean isListed(SketchFile file) {
    Entry entry = entries.get(file);
    return entry != null && !isResident(entry.attachment);
  }

  private void fillProbation() {
    while (onProbation.size() < recent.size()) {
      Attachment oldest = takeOldest(recent);
      oldest.file.watchForUse();
      onProbation.add(oldest);
    }
  }

  private static Attachment takeOldest(Set<Attachment> queue) {
    Attachment oldest = queue.iterator().next();
    queue.remove(oldest);
    return oldest;
  }

  private static boolean isResident(Attachment attachment) {
    return attachment.isWritten() && attachment.use == MappedFile.Use.SHARED;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Under this object's monitor.
  private void countResident(Attachment attachment, int change) {
    if (isResident(attachment)) {
      residents += change;
      residentsInJvm.addAndGet(change);
    }
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Under this object's monitor.
  private void countMappings(int change) {
    mappings += change;
    mappingsInJvm.addAndGet(change);
  }
}
