package io.sketchbook.cli.input;

import java.io.EOFException;
import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The files that a command reads, in order, and the format of their records. */
public final class InputFiles {
  private static final Path STANDARD_INPUT = Path.of("-");

  private final List<Path> files;
  private final InputStream standardInput;
  private final RecordFormat format;

  /** Checks the files at once, so that a mistyped name is found before anything changes. */
  public InputFiles(List<Path> files, InputStream standardInput, RecordFormat format) {
    this.files = files.isEmpty() ? List.of(STANDARD_INPUT) : files;
    this.standardInput = standardInput;
    this.format = format;
    for (Path file : files) {
      if (!file.equals(STANDARD_INPUT) && (!Files.isReadable(file) || Files.isDirectory(file))) {
        throw new IllegalArgumentException("cannot read " + file + ": " + obstacle(file));
      }
    }
  }

  private static String obstacle(Path file) {
    if (Files.isDirectory(file)) {
      return "it is a directory; name the files in it";
    }
    return Files.notExists(file) ? "there is no such file" : "permission denied";
  }

  void readInto(ChunkWriter chunks) throws IOException {
    for (Path file : files) {
      if (file.equals(STANDARD_INPUT)) {
        read("standard input", standardInput, chunks);
      } else {
        // Unlike a channel's stream, this one knows what a named pipe has available.
        try (InputStream in = new FileInputStream(file.toFile())) {
          read(file.toString(), in, chunks);
        }
      }
    }
  }

  private void read(String name, InputStream in, ChunkWriter chunks) throws IOException {
    try {
      Lines lines = new Lines(Decoding.decode(new FlushingBeforeWait(in, chunks)));
      try {
        format.read(lines, chunks);
      } catch (BadRecordException e) {
        throw new IllegalArgumentException(
            name + ", line " + lines.number() + ": " + e.getMessage(), e);
      }
    } catch (EOFException e) {
      throw new IOException("cannot read " + name + ": its gzip data is cut short", e);
    } catch (CharacterCodingException e) {
      throw new IOException("cannot read " + name + ": it starts as UTF-16, but is not", e);
    } catch (IOException e) {
      throw new IOException("cannot read " + name + ": " + e.getMessage(), e);
    }
  }

  /** Hands on the records so far whenever a read may block, so that none waits for later ones. */
  private static final class FlushingBeforeWait extends FilterInputStream {
    private final ChunkWriter chunks;

    FlushingBeforeWait(InputStream in, ChunkWriter chunks) {
      super(in);
      this.chunks = chunks;
    }

    @Override
    public int read() throws IOException {
      flushIfIdle();
      return in.read();
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      flushIfIdle();
      return in.read(into, offset, length);
    }

    private void flushIfIdle() throws IOException {
      if (in.available() == 0) {
        chunks.flush();
      }
    }
  }
}
