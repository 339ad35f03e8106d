/** Distinct counts for many groups, beside Redis and a map of sketches. */
@NullMarked
package io.sketchbook.bench.group;

import org.jspecify.annotations.NullMarked;
