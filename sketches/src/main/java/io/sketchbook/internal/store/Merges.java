package io.sketchbook.internal.store;

import io.sketchbook.format.internal.MergeRule;
import io.sketchbook.format.internal.StateWord;
import io.sketchbook.internal.file.SketchFile;
import io.sketchbook.internal.kernel.Kernel;
import java.util.function.Consumer;

/** Applies the {@link MergeRule} of a kind to its files. A refusal comes before any change. */
final class Merges {
  private Merges() {}

  /** Takes a source into a target, with its forms of key and its doubt about lost adds. */
  static void merge(Kernel target, Kernel source) {
    checkOfSources(target).accept(source);
    int forms = (int) source.host.state() & StateWord.FORMS;
    boolean lostAdds = source.host.mayHaveLostAdds();
    target.host.raise(forms | (lostAdds ? StateWord.LOST_ADDS : 0));
    target.merge(source);
  }

  /** Returns a check for each of several sources in turn, which together may be too much. */
  static Consumer<Kernel> checkOfSources(Kernel target) {
    SketchFile ours = SketchFile.of(target);
    Consumer<Kernel> fits =
        source -> {
          SketchFile theirs = SketchFile.of(source);
          source.requireMergeableInto(target.layout, ours);
          // Counts that are merged into themselves would count their own additions.
          if (target.layout.mergeRule().takesSums()
              && ours.identity.equals(theirs.identity)
              && ours.directory.root().equals(theirs.directory.root())) {
            throw source.mergeRefusal(ours, "they are the same sketch");
          }
        };
    return target.layout.mergeRule().takesMerges() ? fits.andThen(target.roomCheck()) : fits;
  }
}
