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
 * Carries sketches between JVMs as frames of their snapshots, which may arrive in any order.
 *
 * <pre>
 * 0  number of the sender (32 bits)
 * 4  index of the frame (32 bits)
 * 8  bytes of the snapshot
 * </pre>
 */
final class SnapshotFrames {
  /** G1 gives whole regions to an array of half a region or more, so a frame stays below that. */
  private static final int PAYLOAD_BYTES = 256 << 10;

  private static final int HEADER_BYTES = 2 * Integer.BYTES;

  private SnapshotFrames() {}

  /**
   * Returns the frames of a sketch's snapshot, which are read from disk as they are taken.
   *
   * @param destination gives the partition that a frame is addressed to, from the frame's index
   */
  static Iterator<Tuple2<Integer, byte[]>> split(
      ScratchStore scratch, String name, int sender, IntUnaryOperator destination)
      throws IOException {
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
   * Restores each sender's sketch from its frames, and merges them all into a new one of this name.
   *
   * @throws io.sketchbook.format.SketchFormatException if a sender's frames do not belong together
   */
  static void merge(Iterator<byte[]> frames, ScratchStore scratch, String name) throws IOException {
    String next = name.equals("next") ? "other" : "next";
    boolean first = true;
    for (Path snapshot : assemble(frames, scratch).values()) {
      scratch.store.restore(first ? name : next, snapshot);
      Files.delete(snapshot);
      if (!first) {
        scratch.store.merge(name, List.of(next));
        scratch.store.delete(next);
      }
      first = false;
    }
  }

  static int indexOf(byte[] frame) {
    return ByteBuffer.wrap(frame).getInt(Integer.BYTES);
  }

  private static Map<Integer, Path> assemble(Iterator<byte[]> frames, ScratchStore scratch)
      throws IOException {
    Map<Integer, Path> snapshots = new HashMap<>();
    while (frames.hasNext()) {
      ByteBuffer frame = ByteBuffer.wrap(frames.next());
      int sender = frame.getInt();
      if (!snapshots.containsKey(sender)) {
        snapshots.put(sender, scratch.newFile());
      }
      try (var file = new RandomAccessFile(snapshots.get(sender).toFile(), "rw")) {
        file.seek((long) frame.getInt() * PAYLOAD_BYTES);
        file.write(frame.array(), HEADER_BYTES, frame.remaining());
      }
    }
    return snapshots;
  }

  private static byte[] read(Path snapshot, int sender, int index) {
    try (var file = new RandomAccessFile(snapshot.toFile(), "r")) {
      long offset = (long) index * PAYLOAD_BYTES;
      int length = (int) Math.min(PAYLOAD_BYTES, file.length() - offset);
      byte[] frame = new byte[HEADER_BYTES + length];
      ByteBuffer.wrap(frame).putInt(sender).putInt(index);
      file.seek(offset);
      file.readFully(frame, HEADER_BYTES, length);
      return frame;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
