package io.sketchbook.internal.store;

import io.sketchbook.internal.file.SketchFile;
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
 * The sketches of one store: by name, and in the order in which they are evicted once they take too
 * many mappings. The older half are on probation, and one that is used there starts over. So a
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
    final OpenSketch sketch;
    String name;
    int mappings;

    Entry(OpenSketch sketch, String name) {
      this.sketch = sketch;
      this.name = name;
    }
  }

  private final int limit;
  private final Map<String, OpenSketch> byName = new ConcurrentHashMap<>();
  private final Map<SketchFile, Entry> entries = new HashMap<>();
  private final Set<OpenSketch> recent = new LinkedHashSet<>();
  private final Set<OpenSketch> onProbation = new LinkedHashSet<>();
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

  @Nullable OpenSketch get(String name) {
    return byName.get(name);
  }

  synchronized List<OpenSketch> all() {
    return entries.values().stream().map(entry -> entry.sketch).toList();
  }

  /** Adds a sketch, unless its name has one. */
  synchronized boolean add(String name, OpenSketch sketch) {
    if (byName.putIfAbsent(name, sketch) != null) {
      return false;
    }
    entries.put(sketch.file, new Entry(sketch, name));
    countResident(sketch, 1);
    recount(sketch.file);
    if (!isResident(sketch)) {
      recent.add(sketch);
    }
    if (mappings > limit / 2) {
      fillProbation();
    }
    return true;
  }

  /** Removes a sketch, and says whether this call did. */
  synchronized boolean remove(OpenSketch sketch) {
    Entry entry = entries.remove(sketch.file);
    if (entry != null) {
      byName.remove(entry.name, sketch);
      recent.remove(sketch);
      onProbation.remove(sketch);
      countResident(sketch, -1);
      countMappings(-entry.mappings);
    }
    return entry != null;
  }

  /** Files a sketch under the name to which its file has moved, if that has none. */
  synchronized void followMove(OpenSketch sketch) {
    Entry entry = entries.get(sketch.file);
    if (entry != null && !entry.name.equals(sketch.file.name())) {
      byName.remove(entry.name, sketch);
      entry.name = sketch.file.name();
      byName.putIfAbsent(entry.name, sketch);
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

  /** Removes and returns sketches with this many mappings, or as many as can be evicted. */
  synchronized List<OpenSketch> takeVictims(int count, SketchFile spared) {
    List<OpenSketch> victims = new ArrayList<>();
    int target = mappings - count;
    int chances = entries.size(); // Or else files that are all in constant use would stay.
    while (mappings > target && recent.size() + onProbation.size() > (isListed(spared) ? 1 : 0)) {
      fillProbation();
      OpenSketch oldest = takeOldest(onProbation);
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
    return entry != null && !isResident(entry.sketch);
  }

  private void fillProbation() {
    while (onProbation.size() < recent.size()) {
      OpenSketch oldest = takeOldest(recent);
      oldest.file.watchForUse();
      onProbation.add(oldest);
    }
  }

  private static OpenSketch takeOldest(Set<OpenSketch> queue) {
    OpenSketch oldest = queue.iterator().next();
    queue.remove(oldest);
    return oldest;
  }

  private static boolean isResident(OpenSketch sketch) {
    return sketch.isWritten() && sketch.use == MappedFile.Use.SHARED;
  }

  @SuppressWarnings("NonAtomicVolatileUpdate") // Under this object's monitor.
  private void countResident(OpenSketch sketch, int change) {
    if (isResident(sketch)) {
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
