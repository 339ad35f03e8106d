package io.sketchbook.support;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.IntStream;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.concurrent.UnsafeBuffer;

/** The same 8 bytes in every form of key. The padded forms hold them from index 3. */
public final class KeyViews {
  /** More keys than the smallest top-K has slots. */
  private static final List<KeyViews> ALL =
      IntStream.range(0, 500).mapToObj(KeyViews::new).toList();

  public final String text;
  public final long number;
  public final byte[] array;
  public final byte[] padded = new byte[16];
  public final ByteBuffer heap;
  public final ByteBuffer direct;
  public final UnsafeBuffer agrona;
  public final UnsafeBuffer paddedAgrona = new UnsafeBuffer(padded);
  public final BytesStore<?, ?> chronicle;
  public final BytesStore<?, ?> paddedChronicle = BytesStore.wrap(padded);

  private KeyViews(int index) {
    text = "키" + (10_000 + index);
    array = text.getBytes(UTF_8);
    number = ByteBuffer.wrap(array).order(LITTLE_ENDIAN).getLong();
    paddedAgrona.putBytes(3, array);
    heap = ByteBuffer.wrap(padded).slice(1, 15).position(2).limit(10);
    direct = ByteBuffer.allocateDirect(16).put(padded).position(3).limit(11).asReadOnlyBuffer();
    agrona = new UnsafeBuffer(padded, 3, 8);
    chronicle = paddedChronicle.bytesForRead().readPositionRemaining(3, 8);
  }

  public static KeyViews of(long index) {
    return ALL.get((int) (index % ALL.size()));
  }
}
