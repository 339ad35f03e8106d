package io.sketchbook.internal.file;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sketchbook.format.internal.Descriptors.Described;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.internal.kernel.Extents;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Grows a file by extents, and maps those that other processes added.
 *
 * <p>An extent is written and synced before the state word counts it, so neither a kill nor power
 * loss can leave a count without its extent. Only the extent is synced, since pages that are
 * written back fault at their next write. Each has its own mapping.
 */
final class FileExtents implements Extents {
  private final SketchFile file;
  private final Reader reader;
  private int mapped;
  private volatile long end;

  FileExtents(SketchFile file, Reader reader) {
    this.file = file;
    this.reader = reader;
    end = file.layout.byteSize();
  }

  @Override
  public long byteSize() {
    return end;
  }

  @Override
  public synchronized boolean catchUp() {
    int count = StateWord.growths(file.state());
    return mapped >= count
        || FileErrors.call(
            "map more of",
            file.path,
            () -> file.location.visit(file.writable, opened -> mapUpTo(count, opened)) != null);
  }

  @Override
  public void grow(Supplier<Optional<Described>> planner) {
    file.upkeep(
        "grow",
        () -> {
          if (catchUp()) {
            planner.get().ifPresent(this::add);
          }
        });
  }

  @Override
  public void syncCount() {
    FileErrors.run(
        "grow",
        file.path,
        () ->
            file.location.visit(
                true,
                opened -> {
                  file.writeBack.sync(opened, 0, Header.LENGTH);
                  return true;
                }));
  }

  private void add(Described plan) {
    if (FileErrors.call(
        "grow",
        file.path,
        () -> file.location.visit(true, opened -> append(plan, opened)) != null)) {
      file.updateState(StateWord::grown);
      catchUp();
    }
  }

  private boolean append(Described plan, WordFile opened) throws IOException {
    opened.writeHugePages(file.directory.writesHugePages());
    opened.grow(end, end + DESCRIPTOR_BYTES + plan.byteSize());
    describe(plan, opened);
    return true;
  }

  private void describe(Described plan, WordFile opened) throws IOException {
    opened.write(end, plan.encodeDescriptor());
    file.writeBack.sync(opened, end, DESCRIPTOR_BYTES + plan.byteSize());
  }

  private boolean mapUpTo(int count, WordFile opened) throws IOException {
    for (; mapped < count; mapped++) {
      ByteBuffer descriptor = ByteBuffer.allocate(DESCRIPTOR_BYTES).order(LITTLE_ENDIAN);
      opened.read(end, descriptor);
      long length = reader.lengthOf(descriptor, opened.length() - end, file.path);
      long start = end + DESCRIPTOR_BYTES;
      reader.adopt(descriptor, file.mapMore(opened, start, length));
      end = start + length;
    }
    return true;
  }
}
