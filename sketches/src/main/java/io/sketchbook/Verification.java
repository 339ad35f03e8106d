package io.sketchbook;

/**
 * What a sketch or a snapshot in which no damage was found holds.
 *
 * @param kind as {@link SketchSpec#kind} gives it
 * @param sizeInBytes the length of the sketch's file
 * @param mayHaveLostAdds as {@link Sketch#mayHaveLostAdds} gives it
 */
public record Verification(String kind, long sizeInBytes, boolean mayHaveLostAdds) {}
