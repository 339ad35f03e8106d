/**
 * Runs declared comparisons through JMH and reports them. A new suite is a JMH class that reports
 * nanoseconds a key, and a {@link io.sketchbook.bench.harness.Suite} that says whom to compare with
 * whom. What does not fit JMH is an {@link io.sketchbook.bench.harness.Experiment}.
 */
@NullMarked
package io.sketchbook.bench.harness;

import org.jspecify.annotations.NullMarked;
