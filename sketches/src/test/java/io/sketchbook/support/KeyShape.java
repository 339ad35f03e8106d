package io.sketchbook.support;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.sketchbook.Key;
import io.sketchbook.KeyBatch;
import io.sketchbook.KeyForm;
import io.sketchbook.KeySetSketch;
import io.sketchbook.MembershipFilter;
import io.sketchbook.format.KeyHash;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.function.ObjLongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.concurrent.UnsafeBuffer;

/** One way to pass a key. Each passes the 8 bytes of a number, and allocates nothing itself. */
public record KeyShape(
    String name,
    KeyForm form,
    Call<KeySetSketch> add,
    Call<MembershipFilter> query,
    ObjLongConsumer<KeyBatch> append) {
  /** The number of keys that there are: strings cannot be made without allocating. */
  public static final int COUNT = 1 << 14;

  public interface Call<S> {
    boolean on(S sketch, long number);
  }

  /** Returns the shapes, for one thread. Equal numbers give equal bytes in all of them. */
  public static List<KeyShape> all() {
    Buffers b = new Buffers();
    KeyForm bytes = KeyForm.BYTES;
    return List.of(
        new KeyShape(
            "long",
            KeyForm.LONG,
            (s, n) -> s.add(key(n)),
            (s, n) -> s.mightContain(key(n)),
            (s, n) -> s.add(key(n))),
        new KeyShape(
            "hash",
            KeyForm.HASH,
            (s, n) -> s.addHash(hash(n)),
            (s, n) -> s.mightContainHash(hash(n)),
            (s, n) -> s.addHash(hash(n))),
        new KeyShape(
            "String",
            bytes,
            (s, n) -> s.add(text(n)),
            (s, n) -> s.mightContain(text(n)),
            (s, n) -> s.add(text(n))),
        new KeyShape(
            "Key of a long",
            KeyForm.LONG,
            (s, n) -> s.add(b.parts.clear().add(key(n))),
            (s, n) -> s.mightContain(b.parts.clear().add(key(n))),
            (s, n) -> s.add(b.parts.clear().add(key(n)))),
        new KeyShape(
            "Key of a text",
            bytes,
            (s, n) -> s.add(b.parts.clear().add(text(n))),
            (s, n) -> s.mightContain(b.parts.clear().add(text(n))),
            (s, n) -> s.add(b.parts.clear().add(text(n)))),
        new KeyShape(
            "byte[]",
            bytes,
            (s, n) -> s.add(b.set(n).array),
            (s, n) -> s.mightContain(b.set(n).array),
            (s, n) -> s.add(b.set(n).array)),
        new KeyShape(
            "byte[] slice",
            bytes,
            (s, n) -> s.add(b.set(n).padded, 3, 8),
            (s, n) -> s.mightContain(b.set(n).padded, 3, 8),
            (s, n) -> s.add(b.set(n).padded, 3, 8)),
        new KeyShape(
            "heap ByteBuffer",
            bytes,
            (s, n) -> s.add(b.set(n).heap),
            (s, n) -> s.mightContain(b.set(n).heap),
            (s, n) -> s.add(b.set(n).heap)),
        new KeyShape(
            "direct ByteBuffer",
            bytes,
            (s, n) -> s.add(b.set(n).direct),
            (s, n) -> s.mightContain(b.set(n).direct),
            (s, n) -> s.add(b.set(n).direct)),
        new KeyShape(
            "DirectBuffer",
            bytes,
            (s, n) -> s.add(b.set(n).agrona),
            (s, n) -> s.mightContain(b.set(n).agrona),
            (s, n) -> s.add(b.set(n).agrona)),
        new KeyShape(
            "DirectBuffer slice",
            bytes,
            (s, n) -> s.add(b.set(n).paddedAgrona, 3, 8),
            (s, n) -> s.mightContain(b.set(n).paddedAgrona, 3, 8),
            (s, n) -> s.add(b.set(n).paddedAgrona, 3, 8)),
        new KeyShape(
            "BytesStore",
            bytes,
            (s, n) -> s.add(b.set(n).chronicle),
            (s, n) -> s.mightContain(b.set(n).chronicle),
            (s, n) -> s.add(b.set(n).chronicle)),
        new KeyShape(
            "BytesStore slice",
            bytes,
            (s, n) -> s.add(b.set(n).paddedChronicle, 3, 8),
            (s, n) -> s.mightContain(b.set(n).paddedChronicle, 3, 8),
            (s, n) -> s.add(b.set(n).paddedChronicle, 3, 8)));
  }

  @Override
  public String toString() {
    return name;
  }

  private static String text(long number) {
    return Buffers.TEXTS[(int) (number % COUNT)];
  }

  private static long key(long number) {
    return Buffers.KEYS[(int) (number % COUNT)];
  }

  private static long hash(long number) {
    return KeyHash.of(key(number));
  }

  private static final class Buffers {
    // Five digits and a syllable of three bytes.
    static final String[] TEXTS =
        IntStream.range(0, COUNT).mapToObj(i -> (10_000 + i) + "키").toArray(String[]::new);
    static final long[] KEYS =
        Stream.of(TEXTS)
            .mapToLong(text -> UTF_8.encode(text).order(LITTLE_ENDIAN).getLong())
            .toArray();

    final Key parts = new Key();
    final byte[] array = new byte[8];
    final byte[] padded = new byte[16];
    final ByteBuffer heap = ByteBuffer.wrap(padded, 3, 8);
    final ByteBuffer direct = ByteBuffer.allocateDirect(8);
    final UnsafeBuffer agrona = new UnsafeBuffer(direct);
    final UnsafeBuffer paddedAgrona = new UnsafeBuffer(padded);
    final BytesStore<?, ?> chronicle = BytesStore.wrap(array);
    final BytesStore<?, ?> paddedChronicle = BytesStore.wrap(padded);

    Buffers set(long number) {
      agrona.putLong(0, key(number));
      agrona.getBytes(0, array);
      paddedAgrona.putBytes(3, array);
      return this;
    }
  }
}
