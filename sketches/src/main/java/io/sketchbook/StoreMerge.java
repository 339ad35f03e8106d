package io.sketchbook;

import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/**
 * Merges sketches of any store into one of this store.
 *
 * <p>A merge of counts that is killed cannot be run again, so it goes into a copy that then takes
 * the target's place. That would drop the adds of other writers, so if there are any, the merge is
 * done in place, like one that can safely be repeated.
 */
final class StoreMerge {
  private final StoreDirectory directory;
  private final Attachments attachments;
  private final Catalog catalog;
  private final String target;
  private final Attachments origin;
  private final List<String> sources;

  StoreMerge(
      StoreDirectory directory,
      Attachments attachments,
      String target,
      Attachments origin,
      List<String> sources) {
    if (sources.isEmpty()) {
      throw new IllegalArgumentException("a merge into '" + target + "' needs a source");
    }
    this.directory = directory;
    this.attachments = attachments;
    this.target = target;
    this.origin = origin;
    this.sources = sources;
    catalog = new Catalog(directory);
  }

  void run() throws IOException {
    directory.requireWritable();
    boolean done = false;
    while (!done) {
      done = directory.has(target) ? attachments.peek(target, true, this::mergeInto) : create();
    }
    attachments.dropIfStale(target);
  }

  private boolean create() throws IOException {
    SketchSpec<?> spec = origin.peek(sources.get(0), cells -> cells.spec);
    for (String source : sources) {
      spec = spec.mergedWith(origin.peek(source, cells -> cells.spec));
    }
    SketchSpec<?> created = spec;
    return catalog.put(
        target,
        () -> !directory.has(target),
        draft -> {
          created.format(draft);
          mergeIntoDraft(draft);
        });
  }

  private boolean mergeInto(Cells present) throws IOException {
    Consumer<Cells> check = present.checkOfSources();
    for (String source : sources) {
      origin.peek(
          source,
          cells -> {
            check.accept(cells);
            return cells;
          });
    }
    if (!present.file.isMergedByCopy) {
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
  private boolean mergeIntoCopy(Cells present) throws IOException {
    SketchFile file = present.file;
    if (directory.mayHaveWritersWithoutLocks()) {
      return false;
    }
    WriterMark.clear(file);
    // Again, since one who came meanwhile may have relied on the mark.
    if (directory.mayHaveWritersWithoutLocks()) {
      return false;
    }
    try (Image image = Image.begin(present)) {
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
    Attachment attachment = attachments.retain(target);
    if (attachment == null) {
      return false;
    }
    try (Sketch sketch = attachment.cells.spec.newHandle(attachments, attachment)) {
      for (String source : sources) {
        origin.peek(source, sketch::mergeFrom);
      }
    }
    return true;
  }

  private void mergeIntoDraft(WordFile draft) throws IOException {
    attachments.withDraft(
        target,
        draft,
        cells -> {
          for (String source : sources) {
            origin.peek(source, cells::merge);
          }
        });
  }
}
