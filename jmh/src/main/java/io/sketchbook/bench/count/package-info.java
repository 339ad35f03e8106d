/** Distinct counts, frequencies, heavy hitters and the ring, beside their peers. */
@NullMarked
package io.sketchbook.bench.count;

import org.jspecify.annotations.NullMarked;
