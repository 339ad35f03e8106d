package io.sketchbook;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class KeyFramingTest {
  /** Of the bytes that frames are made of, so that parts can look like frames. */
  @Provide
  Arbitrary<List<byte[]>> parts() {
    return Arbitraries.of((byte) 0, (byte) 1, (byte) 0xFF)
        .array(byte[].class)
        .ofMaxSize(7)
        .list()
        .ofMinSize(2)
        .ofMaxSize(4);
  }

  @Property(seed = "1", tries = 300)
  void thePartsOfAKeyCanBeReadBackSoNoOtherPartsGiveItsBytes(@ForAll("parts") List<byte[]> parts) {
    Key key = new Key();
    parts.forEach(key::add);
    ByteBuffer bytes = ByteBuffer.wrap(key.toByteArray()).order(LITTLE_ENDIAN);
    List<byte[]> read = new ArrayList<>();
    for (int end = bytes.limit(); end > 0; end -= 5 + read.get(0).length) {
      read.add(0, Arrays.copyOfRange(bytes.array(), end - 5 - bytes.getInt(end - 4), end - 5));
    }
    assertThat(read).containsExactlyElementsOf(parts);
  }
}
