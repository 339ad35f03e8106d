package io.sketchbook.bench.harness;

import io.sketchbook.bench.harness.Comparison.Peer;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a table of times and a table of ratios for each comparison, from the trials that ran. */
public final class Report {
  private final Results results;
  private int targets;
  private int met;

  public Report(Results results) {
    this.results = results;
  }

  public String markdown(List<Comparison> comparisons) {
    targets = 0;
    met = 0;
    StringBuilder text = new StringBuilder();
    // Shrinking can make two comparisons the same.
    Set<String> titles = new HashSet<>();
    for (Comparison comparison : comparisons) {
      if (!titles.add(comparison.title)) {
        continue;
      }
      String tables = times(comparison).markdown() + ratios(comparison).markdown();
      if (!tables.isEmpty()) {
        text.append("\n### ").append(comparison.title).append('\n').append(tables);
      }
    }
    return text + "\nTargets met: " + met + " of the " + targets + " measured.\n";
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
            cells.put(operation, judge(theirs / ours, peer.targets().get(operation)));
          }
        }
        if (!cells.isEmpty()) {
          table.add(subject.label(mapping) + " against " + peer.entrant().name(), cells);
        }
      }
    }
    return table;
  }

  private String judge(double ratio, @Nullable Double target) {
    if (target == null) {
      return cut(ratio).toPlainString();
    }
    boolean isMet = ratio >= target;
    targets++;
    met += isMet ? 1 : 0;
    String aim = cut(target).stripTrailingZeros().toPlainString();
    return cut(ratio) + " (" + aim + ") " + (isMet ? "met" : "**missed**");
  }

  /** Rounds down, so that 4.999 does not look like 5. */
  private static BigDecimal cut(double ratio) {
    return BigDecimal.valueOf(ratio).setScale(2, RoundingMode.DOWN);
  }
}
