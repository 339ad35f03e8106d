package io.sketchbook;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Ranks the candidates of several top-K sketches by the sums of their estimates.
 *
 * <p>To ask each of n sketches about the candidates of all would take time in n². So where there
 * are more candidates than 64 sketches hold, two cheap measures each pick half that many finalists:
 *
 * <ul>
 *   <li>A key's estimates in the sketches where it is a candidate. That finds keys that stand out
 *       somewhere, however noisy the sketches are together.
 *   <li>Its estimate in the sum of the sketches' counters, which is never below the sum of its
 *       estimates. That finds steady keys, which are seldom candidates but add up.
 * </ul>
 *
 * Every sketch is then asked about each finalist, so the counts do not depend on the measures.
 */
final class Ranking {
  private static final int FINALISTS_PER_SLOT = 64;

  /** Only counters of one shape and seed can be summed, and each sum is asked about every key. */
  private static final int MAX_SUMS = 8;

  private static final Comparator<Contender> IN_BYTE_ORDER =
      Comparator.comparing(contender -> contender.key, Arrays::compareUnsigned);

  private static final class Contender {
    final long hash;
    final byte[] key;
    long whereCandidate;
    long inSummedCounters;
    long count;

    Contender(long hash, byte[] key) {
      this.hash = hash;
      this.key = key;
    }
  }

  private Ranking() {}

  /** Returns the top keys, as far as the least k reaches. */
  static List<TopK.Entry> top(List<Candidates> sketches) {
    if (sketches.isEmpty()) {
      return List.of();
    }
    List<Contender> finalists = finalists(sketches);
    long[] hashes = hashesOf(finalists);
    long[] counts = new long[hashes.length];
    sketches.forEach(sketch -> sketch.rows.addEstimates(hashes, counts));
    for (int i = 0; i < counts.length; i++) {
      finalists.get(i).count = counts[i];
    }
    int k = sketches.stream().mapToInt(sketch -> sketch.layout.k()).min().orElseThrow();
    return best(finalists, k, finalist -> finalist.count)
        .map(finalist -> new TopK.Entry(finalist.key, finalist.count))
        .toList();
  }

  private static List<Contender> finalists(List<Candidates> sketches) {
    List<Contender> all = contenders(sketches);
    long slots = sketches.stream().mapToLong(sketch -> sketch.layout.slots()).sum();
    long places = FINALISTS_PER_SLOT * slots / sketches.size();
    if (all.size() <= places) {
      return all;
    }
    estimateInSummedCounters(all, sketches);
    return Stream.concat(
            best(all, places / 2, contender -> contender.whereCandidate),
            best(all, places / 2, contender -> contender.inSummedCounters))
        .distinct()
        .toList();
  }

  private static List<Contender> contenders(List<Candidates> sketches) {
    Map<Long, Contender> byHash = new HashMap<>();
    for (Candidates sketch : sketches) {
      for (Map.Entry<Long, byte[]> candidate : sketch.all().entrySet()) {
        Contender contender =
            byHash.computeIfAbsent(
                candidate.getKey(), hash -> new Contender(hash, candidate.getValue()));
        contender.whereCandidate =
            CountRows.plus(contender.whereCandidate, sketch.rows.estimate(contender.hash));
      }
    }
    return new ArrayList<>(byHash.values());
  }

  private static void estimateInSummedCounters(List<Contender> all, List<Candidates> sketches) {
    long[] hashes = hashesOf(all);
    long[] estimates = new long[hashes.length];
    rowsByShape(sketches).stream()
        .sorted(Comparator.comparingInt(alike -> -alike.size()))
        .limit(MAX_SUMS)
        .forEach(alike -> CountRows.addEstimatesOfSum(alike, hashes, estimates));
    for (int i = 0; i < estimates.length; i++) {
      all.get(i).inSummedCounters = estimates[i];
    }
  }

  private static Collection<List<CountRows>> rowsByShape(List<Candidates> sketches) {
    return sketches.stream()
        .map(sketch -> sketch.rows)
        .collect(groupingBy(rows -> rows.layout, LinkedHashMap::new, toList()))
        .values();
  }

  private static Stream<Contender> best(
      List<Contender> contenders, long places, ToLongFunction<Contender> measure) {
    return contenders.stream()
        .sorted(Comparator.comparingLong(measure).reversed().thenComparing(IN_BYTE_ORDER))
        .limit(places);
  }

  private static long[] hashesOf(List<Contender> contenders) {
    return contenders.stream().mapToLong(contender -> contender.hash).toArray();
  }
}
