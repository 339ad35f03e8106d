package io.sketchbook.cli.input;

import org.jspecify.annotations.Nullable;

/**
 * What a command needs of each record.
 *
 * @param group null unless each key belongs to a group
 */
public record BatchShape(Field key, @Nullable Field group, RetainedText retained) {}
