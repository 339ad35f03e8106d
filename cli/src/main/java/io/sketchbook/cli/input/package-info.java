/**
 * Turns files into batches of hashed keys: bytes ({@code Decoding}), then {@code Lines}, then
 * records ({@code RecordFormat}), then a {@code RecordBatch}, which {@code KeyReader} gives to a
 * command's {@code BatchHandler}.
 */
@NullMarked
package io.sketchbook.cli.input;

import org.jspecify.annotations.NullMarked;
