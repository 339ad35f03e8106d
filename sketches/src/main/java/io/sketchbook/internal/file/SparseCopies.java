package io.sketchbook.internal.file;

import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.Header;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;

/**
 * Fills the holes of a file that was copied into the store, since touching a hole on a full disk
 * would crash. A file of format 1 cannot tell that it is a copy, and is filled if space is short.
 */
public final class SparseCopies {
  private SparseCopies() {}

  /** Leaves a file alone if it has a writer, who has seen to its holes. */
  public static void fillHoles(SketchFile file) throws IOException {
    if (!isAtHome(file)) {
      file.directory
          .locks()
          .ifFree(
              StoreDirectory.writersLock(file.identity),
              () -> file.location.visit(true, opened -> fill(file, opened)) != null);
    }
  }

  private static boolean fill(SketchFile file, WordFile opened) throws IOException {
    if (file.identity.isOfFormat1()) {
      if (WriterMark.of(file) == WriterMark.NONE && opened.usableSpace() < opened.length()) {
        opened.fillHoles();
      }
    } else if (!isAtHome(file)) {
      opened.fillHoles();
      file.directory.sync(opened);
      file.words.setPlain(Header.HOME_INODE_OFFSET, CheckedWord.of(file.identity.inode));
    }
    return true;
  }

  private static boolean isAtHome(SketchFile file) {
    return file.words.getVolatile(Header.HOME_INODE_OFFSET) == CheckedWord.of(file.identity.inode);
  }
}
