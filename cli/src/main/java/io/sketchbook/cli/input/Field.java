package io.sketchbook.cli.input;

import io.sketchbook.KeyBatch;
import io.sketchbook.KeyForm;
import java.util.function.IntFunction;

/**
 * How one part of each record, its key or its group, is read.
 *
 * @param option the option that chose the form, for error messages
 * @param newBatch makes an empty batch with a given capacity
 */
public record Field(KeyForm form, String option, IntFunction<KeyBatch> newBatch) {}
