package io.sketchbook;

/**
 * How full a filter is, as its cells show it.
 *
 * @param approximateCount the distinct keys that it holds
 * @param expectedFpp the rate at which it now finds keys that were never added
 * @param fill the share of its cells that are in use; about a half at capacity
 * @param headroom the new keys that it takes before it is overfull or, if it can, grows
 */
public record FilterLoad(long approximateCount, double expectedFpp, double fill, long headroom) {}
