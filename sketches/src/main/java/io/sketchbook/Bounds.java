package io.sketchbook;

/**
 * An estimate, and a range that holds the true value with the confidence that its source states.
 */
public record Bounds(long lower, long estimate, long upper) {}
