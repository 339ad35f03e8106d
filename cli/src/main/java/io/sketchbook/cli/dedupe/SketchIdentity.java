package io.sketchbook.cli.dedupe;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.format.internal.CheckedWord;
import io.sketchbook.format.internal.Header;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;

/**
 * The name and ids of a sketch, read from its file's name and header as docs/format.md gives them.
 *
 * @param id the sketch's {@link io.sketchbook.Sketch#id}
 * @param firstId the id with which its file was made, and which it had while it was staged
 */
record SketchIdentity(String name, long id, long firstId) {
  private static final String SUFFIX = ".sketch";
  private static final String CONTINUED = ".more";

  /** Reads the identities of all sketches in a store, damaged or not, and maps no file. */
  static Set<SketchIdentity> allIn(Path store) throws IOException {
    Set<SketchIdentity> found = new HashSet<>();
    collect(store, "", found);
    return found;
  }

  private static void collect(Path directory, String prefix, Set<SketchIdentity> found)
      throws IOException {
    for (Path file : Directories.list(directory, "", SUFFIX, CONTINUED)) {
      String fileName = file.getFileName().toString();
      String encoded = prefix + fileName.substring(0, fileName.lastIndexOf('.'));
      if (fileName.endsWith(CONTINUED)) {
        collect(file, encoded, found);
      } else if (Files.isRegularFile(file) && !encoded.matches(".*%(?!\\p{XDigit}{2}).*")) {
        found.add(read(file, URLDecoder.decode(encoded, UTF_8)));
      }
    }
  }

  private static SketchIdentity read(Path file, String name) throws IOException {
    ByteBuffer header = Header.allocate();
    try (FileChannel channel = FileChannel.open(file)) {
      channel.read(header);
    }
    return new SketchIdentity(
        name,
        header.getLong(Header.SKETCH_ID_OFFSET) & CheckedWord.VALUE_MASK,
        header.getLong(Header.FILE_ID_OFFSET) & CheckedWord.VALUE_MASK);
  }
}
