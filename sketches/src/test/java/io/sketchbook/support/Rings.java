package io.sketchbook.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.agrona.concurrent.ringbuffer.RingBufferDescriptor.TRAILER_LENGTH;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.agrona.IoUtil;
import org.agrona.concurrent.MessageHandler;
import org.agrona.concurrent.UnsafeBuffer;
import org.agrona.concurrent.ringbuffer.ManyToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.OneToOneRingBuffer;
import org.agrona.concurrent.ringbuffer.RingBuffer;

/** The two types of Agrona ring buffer, and messages of text for them. */
public enum Rings {
  MANY_TO_ONE,
  ONE_TO_ONE;

  public RingBuffer inMemory(int capacity) {
    return over(ByteBuffer.allocateDirect(capacity + TRAILER_LENGTH));
  }

  /** Maps a ring of 64 KiB, which it creates if needed. */
  public RingBuffer inFile(Path file) {
    return over(
        Files.exists(file)
            ? IoUtil.mapExistingFile(file.toFile(), "ring")
            : IoUtil.mapNewFile(file.toFile(), (1 << 16) + TRAILER_LENGTH));
  }

  public RingBuffer over(ByteBuffer memory) {
    UnsafeBuffer buffer = new UnsafeBuffer(memory);
    return this == MANY_TO_ONE ? new ManyToOneRingBuffer(buffer) : new OneToOneRingBuffer(buffer);
  }

  public static boolean offer(RingBuffer ring, String text) {
    UnsafeBuffer message = new UnsafeBuffer(text.getBytes(UTF_8));
    return ring.write(1, message, 0, message.capacity());
  }

  static void write(RingBuffer ring, String... texts) {
    for (String text : texts) {
      assertThat(offer(ring, text)).as("room for %s", text).isTrue();
    }
  }

  public static MessageHandler collectInto(List<String> texts) {
    return (type, buffer, index, length) ->
        texts.add(buffer.getStringWithoutLengthUtf8(index, length));
  }
}
