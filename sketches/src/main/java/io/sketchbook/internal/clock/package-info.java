/** The machine's time: which boot this is, and whether the clock was set. */
@NullMarked
package io.sketchbook.internal.clock;

import org.jspecify.annotations.NullMarked;
