package io.sketchbook;

/**
 * How full a filter is, as {@link MembershipFilter#load} estimates it from all its bits or
 * counters.
 *
 * @param approximateCount the number of distinct keys that it holds
 * @param expectedFpp the probability that it now reports a key that was never added
 * @param fill the fraction of its bits or counters that are not zero; about a half at capacity
 * @param headroom the number of new keys that it takes before it is overfull or, if it can, grows
 */
public record FilterLoad(long approximateCount, double expectedFpp, double fill, long headroom) {}
