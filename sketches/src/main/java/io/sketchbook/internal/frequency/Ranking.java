package io.sketchbook.internal.frequency;

import io.sketchbook.format.internal.CountMinLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.LongUnaryOperator;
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
public final class Ranking {
  private static final int FINALISTS_PER_SLOT = 64;

  /** Only counters of one shape and seed can be summed, and each sum is asked about every key. */
  private static final int MAX_SUMS = 8;

  private static final Comparator<Contender> IN_BYTE_ORDER =
      Comparator.comparing(contender -> contender.key, Arrays::compareUnsigned);

  /** One sketch, which is mapped only during a visit, since a JVM cannot map all at once. */
  public interface Source {
    void visit(Consumer<Leaders> visitor);
  }

  /** The sketches whose counters have the layout of this one's. */
  private record Shape(CountRows model, List<Source> sources) {
    void forEach(Consumer<CountRows> action) {
      for (Source source : sources) {
        source.visit(
            sketch -> {
              // It may have been replaced since the last visit.
              if (sketch.rows.layout.equals(model.layout)) {
                action.accept(sketch.rows);
              }
            });
      }
    }
  }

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

  private final Map<Long, Contender> contenders = new HashMap<>();
  private final Map<CountMinLayout, Shape> shapes = new LinkedHashMap<>();
  private int leastK = Integer.MAX_VALUE;
  private long slots;

  private Ranking() {}

  /** Returns an entry for each of the top keys and its count, as far as the least k reaches. */
  public static <E> List<E> top(List<Source> sources, BiFunction<byte[], Long, E> entry) {
    if (sources.isEmpty()) {
      return List.of();
    }
    Ranking ranking = new Ranking();
    sources.forEach(source -> source.visit(sketch -> ranking.enter(source, sketch)));
    List<Contender> finalists =
        ranking.finalists(FINALISTS_PER_SLOT * ranking.slots / sources.size());
    long[] hashes = hashesOf(finalists);
    long[] counts = new long[hashes.length];
    sources.forEach(source -> source.visit(sketch -> sketch.rows.addEstimates(hashes, counts)));
    for (int i = 0; i < counts.length; i++) {
      finalists.get(i).count = counts[i];
    }
    return entries(finalists, ranking.leastK, entry);
  }

  /** Returns an entry for each of the top k of some keys, but for none whose count is 0. */
  static <E> List<E> top(
      Map<Long, byte[]> keys, int k, LongUnaryOperator counts, BiFunction<byte[], Long, E> entry) {
    List<Contender> contenders = new ArrayList<>();
    keys.forEach((hash, key) -> contenders.add(new Contender(hash, key)));
    contenders.forEach(contender -> contender.count = counts.applyAsLong(contender.hash));
    contenders.removeIf(contender -> contender.count == 0);
    return entries(contenders, k, entry);
  }

  private static <E> List<E> entries(
      List<Contender> finalists, int k, BiFunction<byte[], Long, E> entry) {
    return best(finalists, k, finalist -> finalist.count)
        .map(finalist -> entry.apply(finalist.key, finalist.count))
        .toList();
  }

  private void enter(Source source, Leaders sketch) {
    leastK = Math.min(leastK, sketch.candidates.layout.k());
    slots += sketch.candidates.layout.slots();
    shapes
        .computeIfAbsent(sketch.rows.layout, layout -> new Shape(sketch.rows, new ArrayList<>()))
        .sources()
        .add(source);
    for (Map.Entry<Long, byte[]> candidate : sketch.candidates.all().entrySet()) {
      Contender contender =
          contenders.computeIfAbsent(
              candidate.getKey(), hash -> new Contender(hash, candidate.getValue()));
      contender.whereCandidate =
          CountRows.plus(contender.whereCandidate, sketch.rows.estimate(contender.hash));
    }
  }

  private List<Contender> finalists(long places) {
    List<Contender> all = new ArrayList<>(contenders.values());
    if (all.size() <= places) {
      return all;
    }
    estimateInSummedCounters(all);
    return Stream.concat(
            best(all, places / 2, contender -> contender.whereCandidate),
            best(all, places / 2, contender -> contender.inSummedCounters))
        .distinct()
        .toList();
  }

  private void estimateInSummedCounters(List<Contender> all) {
    long[] hashes = hashesOf(all);
    long[] estimates = new long[hashes.length];
    shapes.values().stream()
        .sorted(Comparator.comparingInt(shape -> -shape.sources().size()))
        .limit(MAX_SUMS)
        .forEach(
            shape -> CountRows.addEstimatesOfSum(shape.model(), shape::forEach, hashes, estimates));
    for (int i = 0; i < estimates.length; i++) {
      all.get(i).inSummedCounters = estimates[i];
    }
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
