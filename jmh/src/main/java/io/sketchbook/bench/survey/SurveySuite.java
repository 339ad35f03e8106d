package io.sketchbook.bench.survey;

import static io.sketchbook.bench.count.Contender.CONSERVATIVE;
import static io.sketchbook.bench.count.Contender.COUNT_MIN;
import static io.sketchbook.bench.count.Contender.DATASKETCHES_ITEMS;
import static io.sketchbook.bench.count.Contender.HASH4J;
import static io.sketchbook.bench.count.Contender.HLL;
import static io.sketchbook.bench.count.Contender.RING;
import static io.sketchbook.bench.count.Contender.SPARK;
import static io.sketchbook.bench.count.Contender.TOP_K;
import static io.sketchbook.bench.count.Contender.TREE_MAP;
import static io.sketchbook.bench.filter.Contender.BLOOM;
import static io.sketchbook.bench.filter.Contender.COUNTING;
import static io.sketchbook.bench.filter.Contender.EXPIRING;
import static io.sketchbook.bench.filter.Contender.GROWN;
import static io.sketchbook.bench.filter.Contender.GUAVA;

import io.sketchbook.bench.count.Contender;
import io.sketchbook.bench.count.CountsSuite;
import io.sketchbook.bench.filter.Lineup;
import io.sketchbook.bench.harness.Comparison;
import io.sketchbook.bench.harness.Entrant;
import io.sketchbook.bench.harness.Experiment;
import io.sketchbook.bench.harness.Suite;
import io.sketchbook.bench.keys.Calls;
import io.sketchbook.bench.keys.Form;
import io.sketchbook.bench.keys.Input;
import java.util.List;

/**
 * A sample in which every kind, call, input, form of key, rate, size, number of writers and mapping
 * appears, each beside a peer or the floor.
 */
public final class SurveySuite implements Suite {
  private static final List<String> ADD = List.of("add");
  private static final List<String> PRESENT = List.of("present");
  private static final List<String> QUERY = List.of("query");

  @Override
  public List<Comparison> comparisons(long maxKeys) {
    long small = Math.min(500_000, maxKeys);
    Lineup large = new Lineup(Math.min(20_000_000, maxKeys), 1e-9);
    Calls words = Calls.of(Input.WORDS, Form.STRING);
    Calls paths = Calls.of(Input.PATHS, Form.STRING);
    return List.of(
        filter(BLOOM, new Lineup(small, 1e-3), words, List.of("add", "present")),
        filter(BLOOM, new Lineup(small, 1e-6), Calls.of(Input.LARGE, Form.BYTES), PRESENT),
        filter(
            BLOOM, new Lineup(small, 1e-6), Calls.of(Input.KOREAN, Form.STRING), List.of("absent")),
        filter(BLOOM, new Lineup(small, 1e-3), Calls.of(Input.UUIDS, Form.HASH), ADD),
        filter(
            GROWN, new Lineup(small, 1e-9), Calls.of(Input.REPEATS, Form.SLICE).inBatches(), ADD),
        filter(GROWN, new Lineup(small, 1e-6), Calls.of(Input.PATHS, Form.BYTE_BUFFER), PRESENT),
        filter(COUNTING, new Lineup(small, 1e-3), Calls.of(Input.UUIDS, Form.DIRECT_BUFFER), ADD),
        filter(
            EXPIRING, new Lineup(small, 1e-6), Calls.of(Input.KOREAN, Form.BYTES_STORE), PRESENT),
        new Comparison(
                large.title("Beyond the cache, `long` keys in batches"),
                List.of("add", "present"),
                large.filter(BLOOM, Calls.BATCH).onEachMapping())
            .within(large.floor(true), 1.1),
        new Comparison(
                large.title("Beyond the cache, `long` keys"), ADD, large.filter(BLOOM, Calls.LONG))
            .beside(large.floor(false)),
        counter(HLL, HASH4J, 0, Calls.of(Input.KOREAN, Form.STRING), 1, ADD),
        counter(HLL, HASH4J, 0, Calls.of(Input.UUIDS, Form.STRING).inBatches(), 2, ADD),
        counter(COUNT_MIN, SPARK, CountsSuite.NARROW, words, 1, QUERY),
        counter(
            CONSERVATIVE, SPARK, CountsSuite.NARROW, Calls.of(Input.REPEATS, Form.STRING), 2, ADD),
        counter(TOP_K, DATASKETCHES_ITEMS, 100, paths, 1, ADD),
        counter(RING, TREE_MAP, 100, Calls.of(Input.UUIDS, Form.STRING), 1, QUERY));
  }

  @Override
  public List<Experiment> experiments() {
    return List.of(new Experiment("merge-kinds", WholeSketchCalls::eachKind));
  }

  @Override
  public String omissions() {
    return Input.missing();
  }

  private static Comparison filter(
      io.sketchbook.bench.filter.Contender kind,
      Lineup lineup,
      Calls calls,
      List<String> operations) {
    return new Comparison(
            lineup.title("Filter of " + calls.title()), operations, lineup.filter(kind, calls))
        .beside(lineup.filter(GUAVA, calls.forPeers()));
  }

  private static Comparison counter(
      Contender kind, Contender peer, int size, Calls calls, int threads, List<String> operations) {
    Entrant ours = kind.entrant(size, calls, threads);
    return new Comparison(
            ours.name() + ": " + calls.title() + ", " + threads + " thread(s)", operations, ours)
        .beside(peer.entrant(size, calls.forPeers(), threads));
  }
}
