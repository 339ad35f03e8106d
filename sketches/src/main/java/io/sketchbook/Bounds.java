package io.sketchbook;

/**
 * An estimate, and a range that holds the true value. The method that returns it states the
 * confidence.
 *
 * @param lower the low end of the range, inclusive
 * @param estimate the estimated value
 * @param upper the high end of the range, inclusive
 */
public record Bounds(long lower, long estimate, long upper) {}
