package io.sketchbook.internal.file;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sketchbook.format.SketchFormatException;
import io.sketchbook.format.internal.Header;
import io.sketchbook.format.internal.Kind;
import io.sketchbook.format.internal.Layout;
import io.sketchbook.offheap.IoConsumer;
import io.sketchbook.offheap.WordFile;
import io.sketchbook.offheap.Words;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;

/** Reads and edits the headers of files that need not be open as sketches, or even be sound. */
final class Headers {
  private Headers() {}

  /** Reads the header of a file into a buffer, and validates it. */
  static Layout read(WordFile file, ByteBuffer header) throws IOException {
    file.read(0, header.clear());
    while (true) {
      try {
        return Header.decode(header.clear(), file.length(), file.path());
      } catch (SketchFormatException e) {
        // A read copies bytes, and so may have torn a word that a writer was changing.
        ByteBuffer first = Header.allocate().put(header.clear()).clear();
        file.read(0, header.clear());
        if (first.equals(header.clear())) {
          throw e;
        }
      }
    }
  }

  static Kind kindOf(Path path) throws IOException {
    try (WordFile file = WordFile.open(path, false)) {
      return read(file, Header.allocate()).kind();
    }
  }

  /** Returns one word of a header, or 0 if the file is too short for it. */
  static long word(Path path, int offset) throws IOException {
    try (WordFile file = WordFile.open(path, false)) {
      ByteBuffer word = ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN);
      file.read(offset, word);
      return word.getLong(0);
    }
  }

  /** Maps a header for the length of an edit. A file that is too short for one is left alone. */
  static void edit(Path path, IoConsumer<Words> edit) throws IOException {
    try (WordFile file = WordFile.open(path, true)) {
      if (file.length() >= Header.LENGTH) {
        try (Words header = file.map(0, Header.LENGTH)) {
          edit.accept(header);
        }
      }
    }
  }
}
