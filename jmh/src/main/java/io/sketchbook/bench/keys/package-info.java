/** The keys that benchmarks use, and the forms in which they pass them. */
@NullMarked
package io.sketchbook.bench.keys;

import org.jspecify.annotations.NullMarked;
