package io.sketchbook;

import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.offheap.FileErrors;
import io.sketchbook.offheap.WholeFiles;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/** Snapshots, restores and verifies the sketches of a store, while writers go on. */
final class Upkeep {
  private interface ImageSource {
    void writeTo(Image.Sink sink) throws IOException;
  }

  private final StoreDirectory directory;
  private final Attachments attachments;

  Upkeep(StoreDirectory directory, Attachments attachments) {
    this.directory = directory;
    this.attachments = attachments;
  }

  void snapshot(String name, OutputStream out) throws IOException {
    try (Image image = imageOf(name)) {
      SnapshotCodec.write(image, out);
    }
  }

  /** An earlier snapshot at that path stays whole until this one is. */
  void snapshot(String name, Path path) throws IOException {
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

  void restore(String name, InputStream in, Object source) throws IOException {
    directory.requireWritable();
    SnapshotCodec snapshot = new SnapshotCodec(in, source);
    install(name, snapshot.length, snapshot::readImage);
  }

  void copy(String name, Sketch source) throws IOException {
    try (Image image = imageOf(source)) {
      install(name, image.length(), image::writeTo);
    }
  }

  Verification verify(String name) throws IOException {
    return attachments.peek(
        name,
        cells -> {
          cells.file.location.visit(false, file -> readThrough(file, cells.byteSize()));
          cells.verify();
          return new Verification(
              cells.spec.kind(), cells.byteSize(), WriterMark.mayHaveLostAdds(cells.file));
        });
  }

  /** Clears the flag first, so that a sync which fails again sets it again. */
  boolean dismissLostAdds(String name) throws IOException {
    directory.requireWritable();
    return attachments.peek(
        name,
        true,
        cells -> {
          SketchFile file = cells.file;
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
    ByteBuffer chunk = ByteBuffer.allocate((int) Math.min(Image.CHUNK_BYTES, length));
    for (long offset = Header.LENGTH; offset < length; offset += chunk.capacity()) {
      file.read(offset, chunk.clear());
    }
    return true;
  }

  private void install(String name, long length, ImageSource image) throws IOException {
    new Catalog(directory)
        .overwrite(
            name,
            draft -> {
              image.writeTo(
                  (offset, chunk) -> {
                    // Only now, so that a length that is damaged is called that.
                    if (offset == 0) {
                      draft.requireSpace(length);
                    }
                    draft.write(offset, chunk);
                  });
              attachments.withDraft(name, draft, Cells::restore);
            });
    attachments.dropIfStale(name);
  }

  private static Image imageOf(Sketch sketch) throws IOException {
    Image image = null;
    while (image == null) {
      Cells cells = sketch.pinPresent();
      try {
        image = Image.begin(cells);
      } finally {
        cells.file.mapping.unpin();
      }
    }
    return image;
  }

  private Image imageOf(String name) throws IOException {
    Image image = null;
    while (image == null) {
      image = attachments.peek(name, cells -> Optional.ofNullable(Image.begin(cells))).orElse(null);
    }
    return image;
  }
}
