/** The command behind {@code bin/benchmark}. */
@NullMarked
package io.sketchbook.bench;

import org.jspecify.annotations.NullMarked;
