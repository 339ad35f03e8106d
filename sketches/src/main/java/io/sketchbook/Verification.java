package io.sketchbook;

/**
 * A description of a sketch or a snapshot in which no damage was found.
 *
 * @param kind the kind of sketch as the command line spells it, such as {@code bloom}
 * @param sizeInBytes the length of the sketch's file
 * @param mayHaveLostAdds whether a power loss or a failed write may have cost the sketch some adds
 */
public record Verification(String kind, long sizeInBytes, boolean mayHaveLostAdds) {}
