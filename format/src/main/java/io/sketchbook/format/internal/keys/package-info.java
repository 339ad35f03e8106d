/** Reads the bytes of a key in any of its forms, without allocating. */
@NullMarked
package io.sketchbook.format.internal.keys;

import org.jspecify.annotations.NullMarked;
