package io.sketchbook;

import static java.util.stream.Collectors.joining;

import io.sketchbook.format.internal.Layout;
import io.sketchbook.internal.file.Catalog;
import io.sketchbook.offheap.WordFile;
import java.io.IOException;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The immutable parameters of a sketch. A spec tells its size and error without touching a file,
 * and {@link SketchStore#openOrCreate} turns it into a sketch.
 *
 * @param <S> the type of that sketch
 */
public abstract class SketchSpec<S extends Sketch> implements Serializable {
  private static final long serialVersionUID = 1L;

  SketchSpec() {}

  /** {@return the kind of sketch as the command line spells it, such as {@code bloom}} */
  public final String kind() {
    return layout().kind().label();
  }

  /** {@return the seed that is mixed into every key's hash, which is 0 by default} */
  public final long seed() {
    return layout().seed();
  }

  /** {@return the length in bytes of a new sketch's file} */
  public final long sizeInBytes() {
    return layout().byteSize();
  }

  /**
   * {@return the parameters by name, in a fixed order, as an unmodifiable map} Specs of one kind
   * are equal if these are.
   */
  public final Map<String, Object> parameters() {
    Map<String, Object> parameters = new LinkedHashMap<>();
    describe(parameters);
    parameters.put("seed", seed());
    return Collections.unmodifiableMap(parameters);
  }

  /**
   * {@return true if sketches of this spec can be merged into one another} Scalable and expiring
   * filters, conservative Count-Min sketches, sliding sketches and hash rings cannot.
   */
  public final boolean isMergeable() {
    return layout().mergeRule().takesMerges();
  }

  /**
   * {@return an empty batch of keys that a sketch of this spec accepts}
   *
   * @param capacity the most keys that the batch can hold
   * @throws IllegalArgumentException if the capacity is not from 1 to {@link KeyBatch#MAX_CAPACITY}
   */
  public KeyBatch newBatch(int capacity) {
    return new KeyBatch(capacity);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return other instanceof SketchSpec<?> spec
        && layout().kind() == spec.layout().kind()
        && (layout().equals(spec.layout()) || parameters().equals(spec.parameters()));
  }

  @Override
  public final int hashCode() {
    return parameters().hashCode();
  }

  @Override
  public final String toString() {
    return parameters().entrySet().stream()
        .map(Object::toString)
        .collect(joining(", ", kind() + "(", ")"));
  }

  abstract Layout layout();

  /** Says whether a sketch of this spec does all that a shorthand's spec of the same kind asks. */
  boolean meets(SketchSpec<?> request) {
    return equals(request);
  }

  abstract void describe(Map<String, Object> parameters);

  /** Turns an empty file into an empty sketch. */
  final void format(WordFile file) throws IOException {
    Catalog.format(file, layout(), body());
  }

  /** Returns what follows the header of a new file, as far as it is not zeros. */
  ByteBuffer body() {
    return ByteBuffer.allocate(0);
  }
}
