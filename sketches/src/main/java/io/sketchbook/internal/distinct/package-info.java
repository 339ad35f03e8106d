/** Counts distinct keys: UltraLogLog registers, and their unions. */
@NullMarked
package io.sketchbook.internal.distinct;

import org.jspecify.annotations.NullMarked;
