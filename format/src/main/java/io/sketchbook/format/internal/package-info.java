/**
 * What the bytes of a sketch file mean, as {@code docs/format.md} specifies them: the header, a
 * layout for each kind, and the values that each kind derives from a key's hash.
 */
@NullMarked
package io.sketchbook.format.internal;

import org.jspecify.annotations.NullMarked;
