/**
 * The {@code sketchbook} command. {@link io.sketchbook.cli.Main} lists the subcommands, each of
 * which is one class. What differs between kinds of sketch is in {@code SketchKind} and {@code
 * Facts}.
 */
@NullMarked
package io.sketchbook.cli;

import org.jspecify.annotations.NullMarked;
