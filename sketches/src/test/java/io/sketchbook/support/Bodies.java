package io.sketchbook.support;

import io.sketchbook.format.internal.Header;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads what follows the header of a sketch's file, to compare the cells of two. */
public final class Bodies {
  private Bodies() {}

  public static ByteBuffer of(Path file) throws IOException {
    return ByteBuffer.wrap(Files.readAllBytes(file)).position(Header.LENGTH);
  }
}
