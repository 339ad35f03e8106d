package io.sketchbook;

import io.sketchbook.format.internal.Header;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads what follows the header of a sketch's file, to compare the cells of two. */
final class Bodies {
  private Bodies() {}

  static ByteBuffer of(Path file) throws IOException {
    return ByteBuffer.wrap(Files.readAllBytes(file)).position(Header.LENGTH);
  }
}
