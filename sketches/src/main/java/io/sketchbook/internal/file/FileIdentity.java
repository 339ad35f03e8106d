package io.sketchbook.internal.file;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.Header;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Tells one file of a store from all that came before and after it. Neither part would do alone: a
 * file system gives a deleted file's inode number to the next, and {@code cp} copies the id.
 *
 * <p>This is no record, because a record's first {@code equals} would slow the start of a command.
 */
public final class FileIdentity {
  final long inode;

  /** The random id in the header; 0 in format 1. */
  final long id;

  FileIdentity(long inode, long idWord) {
    this.inode = inode;
    id = idWord & CheckedWord.VALUE_MASK;
  }

  static FileIdentity of(WordFile file) throws IOException {
    ByteBuffer word = ByteBuffer.allocate(Long.BYTES).order(LITTLE_ENDIAN);
    file.read(Header.FILE_ID_OFFSET, word);
    return new FileIdentity(file.inode(), word.getLong(0));
  }

  boolean isOfFormat1() {
    return id == 0;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FileIdentity identity && inode == identity.inode && id == identity.id;
  }

  @Override
  public int hashCode() {
    return Long.hashCode(inode ^ id);
  }
}
