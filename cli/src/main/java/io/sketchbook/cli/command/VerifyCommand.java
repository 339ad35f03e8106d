package io.sketchbook.cli.command;

import io.sketchbook.NoSuchSketchException;
import io.sketchbook.SketchStore;
import io.sketchbook.Verification;
import io.sketchbook.cli.console.Progress;
import io.sketchbook.cli.input.InputFiles;
import io.sketchbook.cli.option.PrefixOption;
import io.sketchbook.cli.report.Report;
import io.sketchbook.cli.report.ReportFormat;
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
      "Check sketches, snapshots or sealed filters for damage.",
      "The exit status is 1 if there is any. A live sketch has no checksum of its cells."
    },
    footer = {"  sketchbook verify", "  sketchbook verify --snapshot backups/*.snap"})
final class VerifyCommand extends Subcommand {
  private static final List<String> COLUMNS =
      List.of("name", "kind", "size", "status", "mayHaveLostAdds");

  @Parameters(
      paramLabel = "NAME",
      description =
          "Sketches, or with --snapshot or --filter files. Default: all, or standard input.")
  private List<String> names = new ArrayList<>();

  @Mixin private PrefixOption prefix;

  @Option(names = "--snapshot", description = "Check snapshot files, and use no store.")
  private boolean snapshots;

  @Option(names = "--filter", description = "Check files that seal wrote, and use no store.")
  private boolean filters;

  @Mixin private ReportFormat format;

  private final List<Report> rows = new ArrayList<>();
  private final List<String> problems = new ArrayList<>();
  private int status = ExitStatus.SUCCESS;

  @Override
  public Integer call() throws IOException {
    if (filters) {
      verifyFilters();
    } else if (snapshots) {
      verifySnapshots();
    } else {
      verifySketches();
    }
    console().print(format.renderAll(rows, COLUMNS));
    problems.forEach(console()::tell);
    return status;
  }

  private void verifyFilters() throws IOException {
    if (snapshots || names.isEmpty() || !prefix.selectsNothing(List.of())) {
      throw new IllegalArgumentException(
          "with --filter, name the files, and give neither --snapshot nor --prefix");
    }
    Progress.forEach(
        console(), "verifying", names, file -> addRow(file, () -> verifyFilter(Path.of(file))));
  }

  private static Verification verifyFilter(Path file) {
    return new Verification(FilterFile.KIND, FilterFile.read(file).sizeInBytes(), false);
  }

  private void verifySnapshots() throws IOException {
    if (!prefix.selectsNothing(List.of())) {
      throw new IllegalArgumentException("--prefix picks sketches, not snapshot files");
    }
    List<String> files = names.isEmpty() ? List.of(InputFiles.STANDARD_STREAM.toString()) : names;
    files.forEach(file -> requireSnapshot(Path.of(file)));
    Progress.forEach(
        console(), "verifying", files, file -> addRow(file, () -> verifySnapshot(Path.of(file))));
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
          prefix.selectOrAll(store, names),
          name -> addRow(name, () -> store.verify(name)));
    }
  }

  private void addRow(String name, Supplier<Verification> check) {
    Report row = new Report().put("name", name);
    try {
      Verification found = check.get();
      if (found.mayHaveLostAdds()) {
        lostAddsWarning().warnOf(name);
      }
      rows.add(
          row.put("kind", found.kind())
              .putBytes("size", found.sizeInBytes())
              .put("status", "ok")
              .put("mayHaveLostAdds", found.mayHaveLostAdds()));
    } catch (SketchFormatException e) {
      rows.add(row.put("status", e.needsUpgrade() ? "unreadable" : "damaged"));
      fail(
          e.needsUpgrade() ? ExitStatus.FAILURE : ExitStatus.DAMAGE_FOUND,
          String.valueOf(e.getMessage()));
    } catch (NoSuchSketchException e) {
      // A sketch that was not named has just been deleted.
      if (names.contains(name)) {
        fail(ExitStatus.FAILURE, e.getMessage() + "; to check a file, add --snapshot or --filter");
      }
    } catch (UncheckedIOException e) {
      rows.add(row.put("status", "unreadable"));
      fail(ExitStatus.FAILURE, String.valueOf(e.getMessage()));
    }
  }

  private void fail(int exitStatus, String problem) {
    status = Math.max(status, exitStatus);
    problems.add(problem);
  }
}
