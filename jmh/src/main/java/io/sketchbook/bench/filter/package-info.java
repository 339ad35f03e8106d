/** Benchmarks of the membership filters, their peers and their floor. */
@NullMarked
package io.sketchbook.bench.filter;

import org.jspecify.annotations.NullMarked;
