package io.sketchbook.bench.harness;

import io.sketchbook.bench.harness.Comparison.Peer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Writes a table of times and a table of ratios for each comparison, from the trials that ran. */
public final class Report {
  private final Results results;
  private final Targets targets;

  public Report(Results results, Targets targets) {
    this.results = results;
    this.targets = targets;
  }

  public String markdown(List<Comparison> comparisons) {
    StringBuilder text = new StringBuilder();
    // Shrinking can make two comparisons the same.
    Set<String> titles = new HashSet<>();
    for (Comparison comparison : comparisons) {
      if (!titles.add(comparison.title)) {
        continue;
      }
      String tables = times(comparison).markdown() + ratios(comparison).markdown();
      if (!tables.isEmpty()) {
        text.append(Table.heading(comparison.title)).append(tables);
      }
    }
    return text.toString();
  }

  private Table times(Comparison comparison) {
    Table table = new Table("ns a key", comparison.operations);
    for (Entrant entrant : comparison.entrants()) {
      for (String mapping : entrant.mappings()) {
        Map<String, String> cells = new LinkedHashMap<>();
        for (String operation : comparison.operations) {
          Double nanos = results.nanos().get(entrant.trial(operation, mapping));
          if (nanos != null) {
            cells.put(operation, String.format(Locale.ROOT, "%.1f", nanos));
          }
          Double bytes = results.bytes().get(entrant.trial(operation, mapping));
          if (bytes != null && comparison.showsAllocation) {
            cells.put("bytes allocated, " + operation, String.format(Locale.ROOT, "%.1f", bytes));
          }
        }
        if (!cells.isEmpty()) {
          if (entrant.fixture() != null) {
            cells.putAll(results.figures().getOrDefault(entrant.fixture(), Map.of()));
          }
          table.add(entrant.label(mapping), cells);
        }
      }
    }
    return table;
  }

  private Table ratios(Comparison comparison) {
    Table table = new Table("times as fast (target)", comparison.operations);
    Entrant subject = comparison.subject;
    for (Peer peer : comparison.peers) {
      for (String mapping : subject.mappings()) {
        Map<String, String> cells = new LinkedHashMap<>();
        for (String operation : comparison.operations) {
          Double ours = results.nanos().get(subject.trial(operation, mapping));
          Double theirs = results.nanos().get(peer.entrant().trial(operation, mapping));
          if (ours != null && theirs != null) {
            cells.put(operation, targets.judge(theirs / ours, peer.targets().get(operation)));
          }
        }
        if (!cells.isEmpty()) {
          table.add(subject.label(mapping) + " against " + peer.entrant().name(), cells);
        }
      }
    }
    return table;
  }
}
