package io.sketchbook.cli;

import io.sketchbook.NoSuchSketchException;
import io.sketchbook.SketchStore;
import io.sketchbook.Verification;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.format.SketchFormatException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "verify",
    description = {
      "Check sketches or snapshots for damage.",
      "The exit status is 1 if there is any. Only a snapshot has a checksum of its cells."
    },
    footer = {"  sketchbook verify", "  sketchbook verify --snapshot backups/*.snap"})
final class VerifyCommand extends Subcommand {
  private static final List<String> COLUMNS =
      List.of("name", "kind", "size", "status", "mayHaveLostAdds");

  @Parameters(
      paramLabel = "NAME",
      description = "Sketches, or with --snapshot files. Default: all, or standard input.")
  private List<String> names = new ArrayList<>();

  @Mixin private Selection selection;

  @Option(names = "--snapshot", description = "Check snapshot files, and use no store.")
  private boolean snapshots;

  @Mixin private ReportFormat format;

  private final List<Facts> rows = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();
  private int status = Main.SUCCESS;

  @Override
  public Integer call() throws IOException {
    if (snapshots) {
      verifySnapshots();
    } else {
      verifySketches();
    }
    console().print(format.renderAll(rows, COLUMNS));
    problems.forEach(console()::tell);
    return status;
  }

  private void verifySnapshots() throws IOException {
    if (!selection.picksNothing(List.of())) {
      throw new IllegalArgumentException("--prefix picks sketches, not snapshot files");
    }
    List<String> files = names.isEmpty() ? List.of(InputFiles.STANDARD_STREAM.toString()) : names;
    files.forEach(file -> requireSnapshot(Path.of(file)));
    Progress.forEach(
        console(), "verifying", files, file -> note(file, () -> verifySnapshot(Path.of(file))));
  }

  private Verification verifySnapshot(Path file) {
    return file.equals(InputFiles.STANDARD_STREAM)
        ? SketchStore.verifySnapshot(console().in())
        : SketchStore.verifySnapshot(file);
  }

  private void verifySketches() throws IOException {
    try (SketchStore store = openStoreReadOnly()) {
      Progress.forEach(
          console(),
          "verifying",
          selection.orAll(store, names),
          name -> note(name, () -> store.verify(name)));
    }
  }

  private void note(String name, Supplier<Verification> check) {
    Facts row = new Facts().put("name", name);
    try {
      Verification found = check.get();
      if (found.mayHaveLostAdds()) {
        lostAdds().tell(name);
      }
      rows.add(
          row.put("kind", found.kind())
              .put("size", found.sizeInBytes(), Display.bytes(found.sizeInBytes()))
              .put("status", "ok")
              .put("mayHaveLostAdds", found.mayHaveLostAdds()));
    } catch (SketchFormatException e) {
      rows.add(row.put("status", e.needsUpgrade() ? "unreadable" : "damaged"));
      fail(e.needsUpgrade() ? Main.FAILURE : Main.DAMAGE_FOUND, String.valueOf(e.getMessage()));
    } catch (NoSuchSketchException e) {
      // One that was not named has just been deleted.
      if (names.contains(name)) {
        fail(Main.FAILURE, e.getMessage() + "; to check a file, add --snapshot");
      }
    } catch (UncheckedIOException e) {
      rows.add(row.put("status", "unreadable"));
      fail(Main.FAILURE, String.valueOf(e.getMessage()));
    }
  }

  private void fail(int exitStatus, String problem) {
    status = Math.max(status, exitStatus);
    problems.add(problem);
  }
}
