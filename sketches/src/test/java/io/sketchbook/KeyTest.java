package io.sketchbook;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import io.sketchbook.format.KeyHash;
import io.sketchbook.support.StoreFixture;
import io.sketchbook.testkit.ThisProcess;
import java.lang.reflect.Array;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.UUID;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.bytes.BytesStore;
import org.agrona.DirectBuffer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/**
 * UUIDs, keys of several parts, and keys that are mistakes, through every call that takes a key.
 */
class KeyTest extends StoreFixture {
  private static final UUID ID = UUID.fromString("00112233-4455-6677-8899-aabbccddeeff");
  private static final byte[] ID_BYTES =
      HexFormat.of().parseHex("00112233445566778899aabbccddeeff");

  @Test
  void aUuidIsItsSixteenBytesMostSignificantFirst() {
    assertThat(KeyHash.of(ID)).isEqualTo(KeyHash.of(ID_BYTES));
    assertThat(new Key().add(ID).toByteArray()).isEqualTo(ID_BYTES);
  }

  @Test
  void aKeyOfOnePartIsThePlainKey() {
    Key key = new Key();
    assertThat(key.add("홍길동").hash()).isEqualTo(KeyHash.of("홍길동"));
    assertThat(key.clear().add(CharBuffer.wrap("홍길동")).hash()).isEqualTo(KeyHash.of("홍길동"));
    assertThat(key.clear().add(42).hash()).isEqualTo(KeyHash.of(42));
    assertThat(key.clear().add("").hash()).isEqualTo(KeyHash.of(""));
    assertThat(key.clear().add(ID_BYTES, 3, 5).hash()).isEqualTo(KeyHash.of(ID_BYTES, 3, 5));
  }

  @Test
  void aBytesStoreIsItsBytesAlthoughItIsACharSequence() {
    Bytes<?> utf8 = Bytes.wrapForRead("_홍길동".getBytes(UTF_8)).readPosition(1);
    assertThat(new Key().add(utf8).hash()).isEqualTo(KeyHash.of("홍길동"));
  }

  @Test
  void partsAreFramedAsTheFormatPageSays() {
    assertThat(new Key().add("ab").add(1).toByteArray())
        .isEqualTo(
            HexFormat.of().parseHex("6162" + "ff02000000" + "0100000000000000" + "ff08000000"));
  }

  @Test
  void aKeyGrowsPastItsBufferAndStaysReusable() {
    String large = "x".repeat(100_000);
    Key key = new Key().add(large).add(ID);
    assertThat(key.toByteArray()).hasSize(100_000 + 16 + 10).startsWith(large.getBytes(UTF_8));
    assertThat(key.clear().add("a").hash()).isEqualTo(KeyHash.of("a"));
  }

  @Test
  void everySketchAndBatchTakesAUuidAndAKeyAsTheirBytes() {
    Key key = new Key().add("tenant").add(ID);
    byte[] keyBytes = key.toByteArray();

    CountingBloomFilter filter = store.countingBloom("filter", 1000, 1e-6);
    assertThat(List.of(filter.add(ID), filter.add(key))).containsOnly(true);
    assertThat(
            List.of(
                filter.mightContain(ID),
                filter.mightContain(key),
                filter.mightContain(ID_BYTES),
                filter.mightContain(keyBytes)))
        .containsOnly(true);
    assertThat(List.of(filter.remove(ID), filter.remove(key))).containsOnly(true);
    assertThat(filter.approximateCount()).isZero();

    TopK top = store.topK("top", 5);
    top.add(ID);
    top.add(ID, 10);
    top.add(key);
    top.add(key, 2);
    assertThat(List.of(top.estimate(ID), top.estimate(key))).containsExactly(11L, 3L);
    assertThat(top.top()).extracting(TopK.Entry::key).containsExactly(ID_BYTES, keyBytes);

    TopK batched = store.topK("batched", 5);
    KeyBatch batch = batched.newBatch(3);
    batch.add(ID);
    batch.add(ID);
    batch.add(key);
    batched.addAll(batch);
    assertThat(batched.top()).extracting(TopK.Entry::key).containsExactly(ID_BYTES, keyBytes);

    HashRing ring =
        store.hashRing("ring", IntStream.range(0, 20).mapToObj(i -> "node " + i).toList());
    assertThat(ring.nodesFor(ID, 20))
        .isEqualTo(ring.nodesFor(ID_BYTES, 20))
        .startsWith(ring.nodeFor(ID));
    assertThat(ring.nodesFor(key, 20))
        .isEqualTo(ring.nodesFor(keyBytes, 20))
        .startsWith(ring.nodeFor(key));

    try (Rebuilder.Insert insert = Rebuilder.of(store, "filter").beginInsert()) {
      insert.add(ID);
      insert.add(key);
    }
    assertThat(filter.mightContain(ID_BYTES) && filter.mightContain(keyBytes)).isTrue();
  }

  @Tag("slow")
  @Test
  void uuidsAndKeysAllocateNothing() {
    BloomFilter filter = store.bloom("filter", 100_000, 0.01);
    TopK top = store.topK("top", 5);
    KeyBatch batch = top.newBatch(2);
    Key key = new Key();
    CharSequence tenant = CharBuffer.wrap("tenant");
    LongConsumer calls =
        i -> {
          key.clear().add(tenant).add("text").add(ID).add(i).add(ID_BYTES);
          filter.add(key);
          filter.mightContain(ID);
          top.add(key);
          top.add(ID);
          batch.clear();
          batch.add(key);
          batch.add(ID);
        };
    assertThat(ThisProcess.steadyAllocation(calls)).isZero();
  }

  @Test
  void aKeyWithoutPartsIsRefused() {
    BloomFilter filter = store.bloom("filter", 1000, 0.01);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> filter.add(new Key()))
        .withMessageContaining("no parts");
  }

  @Test
  void aBufferThatWasNotFlippedIsRefusedAndItsSliceIsTheEmptyKey() {
    BloomFilter filter = store.bloom("filter", 1000, 0.01);
    ByteBuffer written = ByteBuffer.allocate(16).put(ID_BYTES);
    assertThatIllegalArgumentException()
        .isThrownBy(() -> filter.add(written))
        .withMessageContaining("flip()");
    assertThat(KeyHash.of(written.slice())).isEqualTo(KeyHash.of(""));
    assertThat(KeyHash.of(written.flip())).isEqualTo(KeyHash.of(ID));
  }

  @Test
  void aNullKeyNamesItsParameterInEveryCall() throws IllegalAccessException {
    List<Class<?>> keyTypes =
        List.of(
            String.class,
            UUID.class,
            Key.class,
            byte[].class,
            ByteBuffer.class,
            DirectBuffer.class,
            BytesStore.class);
    int calls = 0;
    try (Rebuilder.Insert insert = Rebuilder.of(store, "filter").beginInsert()) {
      for (Object target :
          List.of(
              store.countingBloom("filter", 10, 0.1),
              store.hyperLogLog("hll"),
              store.topK("top", 1),
              store.hashRing("ring", List.of("a")),
              new KeyBatch(1),
              insert)) {
        for (Method method : target.getClass().getMethods()) {
          Class<?>[] types = method.getParameterTypes();
          if (method.getName().matches("add|mightContain|remove|estimate|nodes?For")
              && types.length > 0
              && keyTypes.contains(types[0])) {
            Object[] zeros =
                Arrays.stream(types)
                    .map(type -> Array.get(Array.newInstance(type, 1), 0))
                    .toArray();
            assertThatExceptionOfType(InvocationTargetException.class)
                .as("%s", method)
                .isThrownBy(() -> method.invoke(target, zeros))
                .havingCause()
                .isInstanceOf(NullPointerException.class)
                .withMessage("key");
            calls++;
          }
        }
      }
    }
    assertThat(calls).isGreaterThan(90);
  }
}
