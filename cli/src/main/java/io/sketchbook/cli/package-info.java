/**
 * The {@code sketchbook} command, built on the library's public API. Each of its packages uses only
 * those after it: {@code command}, {@code dedupe}, {@code kind}, {@code option}, {@code report},
 * {@code console}, {@code input} and {@code output}.
 */
@NullMarked
package io.sketchbook.cli;

import org.jspecify.annotations.NullMarked;
