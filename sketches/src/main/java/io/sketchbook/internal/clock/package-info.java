/** The machine's time, and the ticks and slices that sketches make of it. */
@NullMarked
package io.sketchbook.internal.clock;

import org.jspecify.annotations.NullMarked;
