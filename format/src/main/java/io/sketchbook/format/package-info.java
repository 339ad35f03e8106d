/**
 * What the bytes of a sketch file mean, as {@code docs/format.md} specifies them.
 *
 * <p>{@link io.sketchbook.format.KeyHash} and {@link io.sketchbook.format.SketchFormatException}
 * are public API. The rest is internal to Sketchbook, and any release may change it.
 */
@NullMarked
package io.sketchbook.format;

import org.jspecify.annotations.NullMarked;
