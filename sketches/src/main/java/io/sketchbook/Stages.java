package io.sketchbook;

import io.sketchbook.format.internal.BloomTableLayout;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.ScalableLayout;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.WordFile;
import io.sketchbook.offheap.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/**
 * The stages of a scalable filter's file: maps those that others added, and adds new ones.
 *
 * <p>A stage is written and synced before the state word counts it, so neither a kill nor power
 * loss can leave a count without its stage. Each has its own mapping, and none ever moves.
 */
final class Stages {
  private final SketchFile file;
  private final ScalableLayout layout;
  private volatile Stage[] mapped;
  private volatile long end;

  Stages(SketchFile file, ScalableLayout layout) {
    this.file = file;
    this.layout = layout;
    mapped = new Stage[] {Stage.at(file.words, Header.LENGTH, layout.first(), layout.seed(), 0)};
    end = layout.byteSize();
  }

  /** Returns the stages, oldest first: at least those of the file's known state. */
  Stage[] mapped() {
    return mapped;
  }

  BitTable newest() {
    Stage[] stages = mapped;
    return stages[stages.length - 1].table();
  }

  long byteSize() {
    return end;
  }

  /** Maps every stage that the file has now. Says false if the file has left the store. */
  synchronized boolean catchUp() {
    int growths = StateWord.growths(file.state());
    if (mapped.length > growths) {
      return true;
    }
    try {
      return file.location.visit(file.writable, opened -> mapUpTo(growths, opened)) != null;
    } catch (IOException e) {
      throw FileErrors.cannot("map a stage of", file.path, e);
    }
  }

  /** Adds a stage, unless by the time we hold the lock the newest has room for these keys. */
  void growFor(int keys) {
    try {
      file.directory.locks().underLock(StoreDirectory.upkeepLock(file.identity), () -> grow(keys));
    } catch (IOException e) {
      throw FileErrors.cannot("grow", file.path, e);
    }
  }

  private boolean grow(int keys) throws IOException {
    if (!catchUp() || newest().gauge.hasRoomFor(keys)) {
      return false;
    }
    BloomTableLayout next = GrowthPlan.nextStage(layout, mapped, end, keys, file);
    if (file.location.visit(true, opened -> append(next, opened)) == null) {
      return false;
    }
    file.updateState(StateWord::grown);
    return catchUp();
  }

  private boolean append(BloomTableLayout next, WordFile opened) throws IOException {
    opened.writeHugePages(file.directory.writesHugePages());
    opened.grow(end, end + BloomTableLayout.DESCRIPTOR_BYTES + next.byteSize());
    opened.write(end, next.encodeDescriptor());
    file.writeBack.sync(opened);
    return true;
  }

  private boolean mapUpTo(int growths, WordFile opened) throws IOException {
    while (mapped.length <= growths) {
      mapNext(opened);
    }
    return true;
  }

  private void mapNext(WordFile opened) throws IOException {
    ByteBuffer descriptor = BloomTableLayout.allocateDescriptor();
    opened.read(end, descriptor);
    BloomTableLayout next =
        BloomTableLayout.decodeDescriptor(descriptor, opened.length() - end, file.path);
    Words words = file.mapMore(opened, end + BloomTableLayout.DESCRIPTOR_BYTES, next.byteSize());
    Stage[] grown = Arrays.copyOf(mapped, mapped.length + 1);
    grown[mapped.length] = Stage.at(words, 0, next, layout.seed(), mapped.length);
    end = end + BloomTableLayout.DESCRIPTOR_BYTES + next.byteSize();
    mapped = grown;
  }
}
