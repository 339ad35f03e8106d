package io.sketchbook.internal.store;

import io.sketchbook.format.internal.Layout;
import io.sketchbook.format.internal.MergeRule;
import io.sketchbook.internal.file.Catalog;
import io.sketchbook.internal.file.SketchFile;
import io.sketchbook.internal.file.StoreDirectory;
import io.sketchbook.internal.file.WriterLease;
import io.sketchbook.internal.file.WriterMark;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.Consumer;

/**
 * Merges sketches of any store into one of this store.
 *
 * <p>A merge of counts that is killed cannot be run again, so it goes into a copy that then takes
 * the target's place. That would drop the adds of other writers, so if there are any, the merge is
 * done in place, like one that can safely be repeated.
 */
public final class StoreMerge {
  private final StoreDirectory directory;
  private final OpenSketches sketches;
  private final Catalog catalog;
  private final String target;
  private final OpenSketches origin;
  private final List<String> sources;

  StoreMerge(
      StoreDirectory directory,
      OpenSketches sketches,
      String target,
      OpenSketches origin,
      List<String> sources) {
    if (sources.isEmpty()) {
      throw new IllegalArgumentException("a merge into '" + target + "' needs a source");
    }
    this.directory = directory;
    this.sketches = sketches;
    this.target = target;
    this.origin = origin;
    this.sources = sources;
    catalog = new Catalog(directory);
  }

  void run() throws IOException {
    directory.requireWritable();
    boolean done = false;
    while (!done) {
      done = directory.has(target) ? sketches.peek(target, true, this::mergeInto) : create();
    }
    sketches.dropIfStale(target);
  }

  private boolean create() throws IOException {
    Layout layout = layoutOf(sources.get(0));
    for (String source : sources) {
      layout = MergeRule.targetFor(layout, layoutOf(source));
    }
    Layout created = layout;
    // Before the file is made, since a kind that cannot be merged may have no empty form.
    visit(sources.get(0), first -> first.requireMergeableInto(created, directory.describe(target)));
    if (created.hasSuccessors()) {
      // Only a file that has a name can grow, and a union can be merged again after a kill.
      visitSources(source -> source.requireMergeableInto(created, directory.describe(target)));
      catalog.create(target, draft -> Catalog.format(draft, created, ByteBuffer.allocate(0)));
      return false;
    }
    return catalog.put(
        target,
        () -> !directory.has(target),
        draft -> {
          Catalog.format(draft, created, ByteBuffer.allocate(0));
          mergeIntoDraft(draft);
        });
  }

  private boolean mergeInto(OpenSketch present) throws IOException {
    visitSources(Merges.checkOfSources(present.kernel));
    if (!present.file.layout.mergeRule().takesSums()) {
      return mergeInPlace();
    }
    long writers = StoreDirectory.writersLock(present.file.identity);
    if (directory.locks().ifFree(writers, () -> mergeIntoCopy(present))) {
      return true;
    }
    // If a rival merge has replaced the target, ours can go into a copy of the new one.
    return directory.holds(target, present.file.identity) && mergeInPlace();
  }

  /** Gives up if a writer turns out to be there after all: see {@link WriterLease}. */
  private boolean mergeIntoCopy(OpenSketch present) throws IOException {
    SketchFile file = present.file;
    if (directory.mayHaveWritersWithoutLocks()) {
      return false;
    }
    WriterMark.clear(file);
    // Again, since one who came meanwhile may have relied on the mark.
    if (directory.mayHaveWritersWithoutLocks()) {
      return false;
    }
    try (Image image = Image.begin(present.kernel)) {
      return image != null
          && catalog.put(
              target,
              () ->
                  WriterMark.of(file) == WriterMark.NONE && directory.holds(target, file.identity),
              draft -> {
                image.writeTo(draft::write);
                mergeIntoDraft(draft);
              });
    }
  }

  private boolean mergeInPlace() throws IOException {
    OpenSketch sketch = sketches.retain(target);
    if (sketch == null) {
      return false;
    }
    try (Handle handle = new Handle(sketches, sketch)) {
      visitSources(handle::merge);
    }
    return true;
  }

  private void mergeIntoDraft(WordFile draft) throws IOException {
    sketches.withDraft(
        target, draft, copy -> visitSources(source -> Merges.merge(copy.kernel, source)));
  }

  private Layout layoutOf(String source) throws IOException {
    return origin.peek(source, sketch -> sketch.kernel.presentLayout());
  }

  private void visitSources(Consumer<Kernel> visitor) throws IOException {
    for (String source : sources) {
      visit(source, visitor);
    }
  }

  private void visit(String source, Consumer<Kernel> visitor) throws IOException {
    origin.peek(
        source,
        sketch -> {
          visitor.accept(sketch.kernel);
          return sketch;
        });
  }
}
