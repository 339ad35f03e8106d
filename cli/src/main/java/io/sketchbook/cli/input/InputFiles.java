package io.sketchbook.cli.input;

import java.io.FileInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;

/** The files that a command reads, in order, and the format of their records. */
public final class InputFiles {
  /** The name that stands for a standard stream. */
  public static final Path STANDARD_STREAM = Path.of("-");

  private final List<Path> files;
  private final InputStream standardInput;
  private final RecordFormat format;
  final ReadOptions options;
  final AtomicLong keyless = new AtomicLong();
  private final AtomicLong bytesRead = new AtomicLong();

  /** Checks the files at once, so that a mistyped name is found before anything changes. */
  public InputFiles(
      List<Path> files, InputStream standardInput, RecordFormat format, ReadOptions options) {
    this.options = options;
    this.files = files.isEmpty() ? List.of(STANDARD_STREAM) : files;
    this.standardInput = standardInput;
    this.format = format;
    files.forEach(InputFiles::requireReadable);
  }

  /** Returns the same files, to be read in another format. */
  public InputFiles withFormat(RecordFormat other) {
    return new InputFiles(files, standardInput, other, options);
  }

  public static void requireReadable(Path file) {
    if (!file.equals(STANDARD_STREAM) && (!Files.isReadable(file) || Files.isDirectory(file))) {
      throw new IllegalArgumentException("cannot read " + file + ": " + obstacle(file));
    }
  }

  /** Returns the bytes of all files as they are stored, or 0 if any is a stream. */
  public long size() throws IOException {
    long size = 0;
    for (Path file : files) {
      if (file.equals(STANDARD_STREAM) || !Files.isRegularFile(file)) {
        return 0;
      }
      size += Files.size(file);
    }
    return size;
  }

  /** Returns the stored bytes that have been read so far. Any thread may call this. */
  public long bytesRead() {
    return bytesRead.get();
  }

  /** Returns how many records without a key have been skipped or passed. */
  public long keylessRecords() {
    return keyless.get();
  }

  private static String obstacle(Path file) {
    if (Files.isDirectory(file)) {
      return "it is a directory; name the files in it";
    }
    return Files.notExists(file) ? "there is no such file" : "permission denied";
  }

  void readInto(RecordBatcher batcher) throws IOException {
    for (Path file : files) {
      if (file.equals(STANDARD_STREAM)) {
        read("standard input", standardInput, batcher);
      } else {
        // Unlike a channel's stream, this one knows what a named pipe has available.
        try (InputStream in = new FileInputStream(file.toFile())) {
          read(file.toString(), in, batcher);
        }
      }
    }
  }

  private void read(String name, InputStream in, RecordBatcher batcher) throws IOException {
    try (InputStream text = Decoding.decode(new FlushingBeforeWait(in, batcher), options)) {
      Lines lines = new Lines(text, options.terminator());
      batcher.beginFile(name);
      try {
        format.read(lines, batcher);
      } catch (BadRecordException e) {
        throw e.locatedIn(name, lines.number());
      }
    } catch (IOException e) {
      throw new IOException("cannot read " + name + ": " + e.getMessage(), e);
    }
  }

  /** Hands on the records so far whenever a read may block, so that none waits for later ones. */
  private final class FlushingBeforeWait extends FilterInputStream {
    private final RecordBatcher batcher;

    FlushingBeforeWait(InputStream in, RecordBatcher batcher) {
      super(in);
      this.batcher = batcher;
    }

    @Override
    public int read() throws IOException {
      flushIfIdle();
      int next = in.read();
      bytesRead.addAndGet(next < 0 ? 0 : 1);
      return next;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
      flushIfIdle();
      int count = in.read(into, offset, length);
      bytesRead.addAndGet(Math.max(0, count));
      return count;
    }

    /** Standard input may be named again. */
    @Override
    public void close() {}

    private void flushIfIdle() throws IOException {
      if (in.available() == 0) {
        batcher.flush();
      }
    }
  }
}
