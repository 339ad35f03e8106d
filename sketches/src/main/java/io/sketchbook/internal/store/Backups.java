package io.sketchbook.internal.store;

import io.sketchbook.Verification;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.internal.file.Catalog;
import io.sketchbook.internal.file.SketchFile;
import io.sketchbook.internal.file.SketchNames;
import io.sketchbook.internal.file.StoreDirectory;
import io.sketchbook.internal.file.WriterMark;
import io.sketchbook.internal.kernel.Kernel;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.IoConsumer;
import io.sketchbook.offheap.LocalFileSystems;
import io.sketchbook.offheap.WholeFiles;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Snapshots, copies, restores and verifies the sketches of a store, while writers go on. */
public final class Backups {

  private final StoreDirectory directory;
  private final OpenSketches sketches;

  Backups(StoreDirectory directory, OpenSketches sketches) {
    this.directory = directory;
    this.sketches = sketches;
  }

  public void snapshot(String name, OutputStream out) throws IOException {
    withImage(name, image -> SnapshotCodec.write(image, out));
  }

  /** An earlier snapshot at that path stays whole until this one is. */
  public void snapshot(String name, Path path) throws IOException {
    LocalFileSystems.requireDefault(path, "write the snapshot to a stream instead");
    boolean exists = Files.exists(path);
    Path target = exists ? path.toRealPath() : path.toAbsolutePath();
    if ((exists && !Files.isRegularFile(target)) || SketchNames.looksLikeSketch(target)) {
      throw new IllegalArgumentException(
          "a snapshot cannot take the place of " + path + "; give it a plain file of its own");
    }
    withImage(
        name,
        image ->
            FileErrors.run(
                "write the snapshot",
                path,
                () -> WholeFiles.write(target, out -> SnapshotCodec.write(image, out))));
  }

  public void restore(String name, InputStream in, Object source) throws IOException {
    directory.requireWritable();
    SnapshotCodec snapshot = new SnapshotCodec(in, source);
    install(name, snapshot.length, snapshot::readImage);
  }

  public void copy(String name, Handle source) throws IOException {
    IoConsumer<Image> work = image -> install(name, image.length(), image::writeTo);
    while (!source.read(
        kernel ->
            FileErrors.call("copy to", directory.pathOf(name), () -> withImage(kernel, work)))) {
      // The source was replaced just now.
    }
  }

  public Verification verify(String name) throws IOException {
    return sketches.peek(
        name,
        sketch -> {
          sketch.file.location.visit(false, file -> readThrough(file, sketch.kernel.byteSize()));
          sketch.kernel.verify();
          return new Verification(
              sketch.file.layout.kind().label(),
              sketch.kernel.byteSize(),
              sketch.file.mayHaveLostAdds());
        });
  }

  /** Clears the flag first, so that a sync which fails again sets it again. */
  public boolean dismissLostAdds(String name) throws IOException {
    directory.requireWritable();
    return sketches.peek(
        name,
        true,
        sketch -> {
          SketchFile file = sketch.file;
          if (!file.mayHaveLostAdds()) {
            return false;
          }
          WriterMark.dropIfStale(file);
          file.updateState(state -> StateWord.without(state, StateWord.LOST_ADDS));
          file.mapping.touchAll();
          file.writeBack.sync();
          return true;
        });
  }

  /** Reads through the descriptor, where a bad block is an error rather than a signal. */
  private static boolean readThrough(WordFile file, long length) throws IOException {
    ByteBuffer block = ByteBuffer.allocate((int) Math.min(Image.BLOCK_BYTES, length));
    for (long offset = Header.LENGTH; offset < length; offset += block.capacity()) {
      file.read(offset, block.clear());
    }
    return true;
  }

  private void install(String name, long length, IoConsumer<Image.Sink> image) throws IOException {
    new Catalog(directory)
        .overwrite(
            name,
            draft -> {
              image.accept(
                  (offset, block) -> {
                    // Only now, so that a length that is damaged is called that.
                    if (offset == 0) {
                      draft.requireSpace(length);
                    }
                    draft.write(offset, block);
                  });
              sketches.withDraft(name, draft, copy -> copy.kernel.restore());
            });
    sketches.dropIfStale(name);
  }

  private void withImage(String name, IoConsumer<Image> work) throws IOException {
    while (!sketches.peek(name, sketch -> withImage(sketch.kernel, work))) {
      // It was replaced just now.
    }
  }

  private static boolean withImage(Kernel kernel, IoConsumer<Image> work) throws IOException {
    try (Image image = Image.begin(kernel)) {
      if (image != null) {
        work.accept(image);
      }
      return image != null;
    }
  }
}
