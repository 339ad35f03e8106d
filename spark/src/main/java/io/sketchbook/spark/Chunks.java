package io.sketchbook.spark;

import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import scala.Tuple2;

/**
 * Carries sketches between JVMs as chunks of their snapshots, which may arrive in any order.
 *
 * <pre>
 * 0  number of the sender (32 bits)
 * 4  index of the chunk (32 bits)
 * 8  bytes of the snapshot
 * </pre>
 */
final class Chunks {
  /** Below half of G1's least region, from where an array would take whole regions. */
  private static final int PAYLOAD_BYTES = 256 << 10;

  private static final int HEADER_BYTES = 2 * Integer.BYTES;

  private Chunks() {}

  /** Returns the chunks of a sketch, each with the destination of its index, read one by one. */
  static Iterator<Tuple2<Integer, byte[]>> split(
      Scratch scratch, String name, int sender, IntUnaryOperator destination) throws IOException {
    Path snapshot = scratch.newFile();
    try (var out = Files.newOutputStream(snapshot, WRITE)) {
      scratch.store.snapshot(name, out);
    }
    int count = Math.toIntExact((Files.size(snapshot) - 1) / PAYLOAD_BYTES + 1);
    return IntStream.range(0, count)
        .mapToObj(i -> new Tuple2<>(destination.applyAsInt(i), read(snapshot, sender, i)))
        .iterator();
  }

  /**
   * Creates the merge of all the sketches whose chunks these are.
   *
   * @throws io.sketchbook.format.SketchFormatException if a sender's chunks do not belong together
   */
  static void merge(Iterator<byte[]> chunks, Scratch scratch, String name) throws IOException {
    String next = name.equals("next") ? "other" : "next";
    boolean first = true;
    for (Path snapshot : assemble(chunks, scratch).values()) {
      scratch.store.restore(first ? name : next, snapshot);
      Files.delete(snapshot);
      if (!first) {
        scratch.store.merge(name, List.of(next));
        scratch.store.delete(next);
      }
      first = false;
    }
  }

  private static Map<Integer, Path> assemble(Iterator<byte[]> chunks, Scratch scratch)
      throws IOException {
    Map<Integer, Path> snapshots = new HashMap<>();
    while (chunks.hasNext()) {
      ByteBuffer chunk = ByteBuffer.wrap(chunks.next());
      int sender = chunk.getInt();
      if (!snapshots.containsKey(sender)) {
        snapshots.put(sender, scratch.newFile());
      }
      try (var file = new RandomAccessFile(snapshots.get(sender).toFile(), "rw")) {
        file.seek((long) chunk.getInt() * PAYLOAD_BYTES);
        file.write(chunk.array(), HEADER_BYTES, chunk.remaining());
      }
    }
    return snapshots;
  }

  private static byte[] read(Path snapshot, int sender, int index) {
    try (var file = new RandomAccessFile(snapshot.toFile(), "r")) {
      long offset = (long) index * PAYLOAD_BYTES;
      int length = (int) Math.min(PAYLOAD_BYTES, file.length() - offset);
      byte[] chunk = new byte[HEADER_BYTES + length];
      ByteBuffer.wrap(chunk).putInt(sender).putInt(index);
      file.seek(offset);
      file.readFully(chunk, HEADER_BYTES, length);
      return chunk;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
