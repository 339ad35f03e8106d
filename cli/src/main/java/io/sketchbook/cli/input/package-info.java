/**
 * Turns files into batches of hashed keys: bytes ({@code Decoding}), then {@code Lines}, then
 * records ({@code RecordFormat}), then {@code Chunk}s, which {@code KeyReader} hands to a command.
 */
@NullMarked
package io.sketchbook.cli.input;

import org.jspecify.annotations.NullMarked;
