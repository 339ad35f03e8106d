package io.sketchbook.spark;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import io.sketchbook.format.internal.keys.PartFrame;
import java.nio.ByteBuffer;
import org.apache.spark.sql.connector.catalog.functions.ScalarFunction;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * The function that frames a value as one part of a {@link io.sketchbook.Key}. The key is its
 * framed parts end to end, so Spark's {@code concat} joins any number of them, which a function
 * cannot do through public API. This class is public for Spark's generated code, and is not API.
 *
 * @param inputType {@code bigint} or {@code binary}, which decides the {@code invoke} that is
 *     called
 * @param isResultNullable whether the value can be null
 */
public record KeyPart(DataType inputType, boolean isResultNullable)
    implements ScalarFunction<byte[]> {
  static final String NAME = "key_part";

  /**
   * Frames an integer. Spark itself answers null for a null.
   *
   * @param part the value
   * @return its 8 little-endian bytes, and their frame
   */
  public static byte[] invoke(long part) {
    return ByteBuffer.wrap(frameFor(Long.BYTES)).order(LITTLE_ENDIAN).putLong(part).array();
  }

  /**
   * Frames a string or a binary value.
   *
   * @param part the value's bytes
   * @return those bytes and their frame, or null for a null
   */
  public static byte @Nullable [] invoke(byte @Nullable [] part) {
    return part == null ? null : ByteBuffer.wrap(frameFor(part.length)).put(part).array();
  }

  @Override
  public DataType[] inputTypes() {
    return new DataType[] {inputType};
  }

  @Override
  public DataType resultType() {
    return DataTypes.BinaryType;
  }

  @Override
  public String name() {
    return NAME;
  }

  /** Returns room for a part of this length, followed by its frame. */
  private static byte[] frameFor(int length) {
    byte[] framed = new byte[length + PartFrame.BYTES];
    PartFrame.write(framed, 0, length);
    return framed;
  }
}
