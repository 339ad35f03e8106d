package io.sketchbook.cli.dedupe;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Lists the files of a directory, which may not exist. */
final class Directories {
  private Directories() {}

  /** Returns the files whose names have a prefix, and one of some suffixes. */
  static List<Path> list(Path directory, String prefix, String... suffixes) throws IOException {
    List<Path> files = new ArrayList<>();
    if (Files.isDirectory(directory)) {
      try (DirectoryStream<Path> all = Files.newDirectoryStream(directory)) {
        for (Path file : all) {
          String name = file.getFileName().toString();
          if (name.startsWith(prefix) && Arrays.stream(suffixes).anyMatch(name::endsWith)) {
            files.add(file);
          }
        }
      }
    }
    return files;
  }
}
