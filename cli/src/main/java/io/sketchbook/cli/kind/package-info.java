/**
 * What differs between kinds of sketch. A kind is registered in {@code SketchKind}, and gets the
 * report fields of its family from {@code SketchReport}.
 */
@NullMarked
package io.sketchbook.cli.kind;

import org.jspecify.annotations.NullMarked;
