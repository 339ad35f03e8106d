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
import java.util.Optional;

/** Snapshots, copies, restores and verifies the sketches of a store, while writers go on. */
public final class Backups {

  private final StoreDirectory directory;
  private final OpenSketches sketches;

  Backups(StoreDirectory directory, OpenSketches sketches) {
    this.directory = directory;
    this.sketches = sketches;
  }

  public void snapshot(String name, OutputStream out) throws IOException {
    try (Image image = imageOf(name)) {
      SnapshotCodec.write(image, out);
    }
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
    try (Image image = imageOf(name)) {
      try {
        WholeFiles.write(target, out -> SnapshotCodec.write(image, out));
      } catch (IOException e) {
        throw FileErrors.cannot("write the snapshot", path, e);
      }
    }
  }

  public void restore(String name, InputStream in, Object source) throws IOException {
    directory.requireWritable();
    SnapshotCodec snapshot = new SnapshotCodec(in, source);
    install(name, snapshot.length, snapshot::readImage);
  }

  public void copy(String name, Handle source) throws IOException {
    try (Image image = imageOf(source)) {
      install(name, image.length(), image::writeTo);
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
              WriterMark.mayHaveLostAdds(sketch.file));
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
          if (!WriterMark.mayHaveLostAdds(file)) {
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

  private static Image imageOf(Handle handle) throws IOException {
    Image image = null;
    while (image == null) {
      Kernel kernel = handle.pinPresent();
      try {
        image = Image.begin(kernel);
      } finally {
        Handle.unpin(kernel);
      }
    }
    return image;
  }

  private Image imageOf(String name) throws IOException {
    Image image = null;
    while (image == null) {
      image =
          sketches
              .peek(name, sketch -> Optional.ofNullable(Image.begin(sketch.kernel)))
              .orElse(null);
    }
    return image;
  }
}
