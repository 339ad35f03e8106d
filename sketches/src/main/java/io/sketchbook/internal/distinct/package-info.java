/** Counts distinct keys: UltraLogLog registers, their unions, and one for each of many groups. */
@NullMarked
package io.sketchbook.internal.distinct;

import org.jspecify.annotations.NullMarked;
