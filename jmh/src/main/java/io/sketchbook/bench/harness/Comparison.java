package io.sketchbook.bench.harness;

import static java.util.stream.Collectors.toMap;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A subject and its peers, each timed on the same operations. */
public final class Comparison {
  /** A peer, and for some operations how many times as fast as it the subject should be. */
  record Peer(Entrant entrant, Map<String, Double> targets) {}

  final String title;
  final List<String> operations;
  final Entrant subject;
  final List<Peer> peers = new ArrayList<>();
  boolean showsAllocation;

  /** Starts a comparison. The operations name benchmark methods that all entrants have. */
  public Comparison(String title, List<String> operations, Entrant subject) {
    this.title = title;
    this.operations = operations;
    this.subject = subject;
  }

  /** Adds a peer with no target. */
  public Comparison beside(Entrant peer) {
    return faster(peer, Map.of());
  }

  /** Adds a peer that the subject should beat by this factor. */
  public Comparison faster(Entrant peer, double factor) {
    return faster(peer, operations.stream().collect(toMap(name -> name, name -> factor)));
  }

  /** Adds a peer with a factor for each operation. */
  public Comparison faster(Entrant peer, Map<String, Double> factors) {
    peers.add(new Peer(peer, factors));
    return this;
  }

  /** Adds a peer whose time the subject may exceed by this factor. */
  public Comparison within(Entrant peer, double factor) {
    return faster(peer, 1 / factor);
  }

  /** Also reports allocation. Only for benchmarks that make no keys while they run. */
  public Comparison showingAllocation() {
    showsAllocation = true;
    return this;
  }

  /** Returns the trials, with those that are compared close together in time. */
  public Stream<Trial> trials() {
    List<Trial> trials = new ArrayList<>();
    for (String operation : operations) {
      for (Entrant entrant : entrants()) {
        entrant.mappings().forEach(mapping -> trials.add(entrant.trial(operation, mapping)));
      }
    }
    return trials.stream();
  }

  List<Entrant> entrants() {
    return Stream.concat(Stream.of(subject), peers.stream().map(Peer::entrant)).toList();
  }
}
