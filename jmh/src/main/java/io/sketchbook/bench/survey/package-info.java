/** Suites that cut across the kinds: a sample of all calls, and what microbenchmarks hide. */
@NullMarked
package io.sketchbook.bench.survey;

import org.jspecify.annotations.NullMarked;
