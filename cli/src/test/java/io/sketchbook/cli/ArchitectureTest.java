package io.sketchbook.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import com.tngtech.archunit.library.dependencies.SliceAssignment;
import com.tngtech.archunit.library.dependencies.SliceIdentifier;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ArchitectureTest {
  private static final String CLI = "io.sketchbook.cli";

  /** The packages, from the highest to the lowest. */
  private static final List<String> LAYERS =
      Stream.of(
              "",
              ".command",
              ".dedupe",
              ".kind",
              ".option",
              ".report",
              ".console",
              ".input",
              ".output")
          .map(layer -> CLI + layer)
          .toList();

  private static final Set<String> PUBLIC_API = Set.of("io.sketchbook", "io.sketchbook.format");

  private static final Set<String> ALLOWED_USES_OF_INTERNALS =
      Set.of(
          // No public call asks whether standard output, which is no store, is on a local disk.
          "FileSink uses LocalFileSystems",
          // A sealed filter is written as a snapshot is, but the API only gives its bytes.
          "FilterFile uses WholeFiles",
          // Owed lines follow a sketch by ids that the API does not give: that of a damaged sketch,
          // and the one that a sketch had while it was staged.
          "SketchIdentity uses Header");

  private static final JavaClasses CLASSES =
      new ClassFileImporter()
          .withImportOption(new ImportOption.DoNotIncludeTests())
          .importPackages(CLI);

  @Test
  void everyPackageIsALayerAndHasAPackageInfo() {
    assertThat(CLASSES.stream().map(JavaClass::getPackageName).distinct())
        .containsExactlyInAnyOrderElementsOf(LAYERS);
    for (String layer : LAYERS) {
      assertThat(Path.of("src/main/java", layer.replace('.', '/'), "package-info.java")).exists();
    }
  }

  @Test
  void noPackageUsesAHigherOne() {
    for (int layer = 1; layer < LAYERS.size(); layer++) {
      noClasses()
          .that()
          .resideInAPackage(LAYERS.get(layer))
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage(LAYERS.subList(0, layer).toArray(String[]::new))
          .check(CLASSES);
    }
  }

  @Test
  void noClassesFormACycle() {
    slices().assignedFrom(new TopLevelClasses()).should().beFreeOfCycles().check(CLASSES);
  }

  @Test
  void theLibraryIsUsedThroughItsPublicApiWithOnlyTheNamedExceptions() {
    Stream<String> uses =
        CLASSES.stream()
            .flatMap(type -> type.getDirectDependenciesFromSelf().stream())
            .filter(use -> isLibraryInternal(use.getTargetClass().getPackageName()))
            .map(
                use ->
                    use.getOriginClass().getSimpleName()
                        + " uses "
                        + use.getTargetClass().getSimpleName());
    assertThat(uses).hasSameElementsAs(ALLOWED_USES_OF_INTERNALS);
  }

  private static boolean isLibraryInternal(String name) {
    return name.startsWith("io.sketchbook") && !PUBLIC_API.contains(name) && !LAYERS.contains(name);
  }

  /** Makes one slice of each top-level class and the classes nested in it. */
  private static final class TopLevelClasses implements SliceAssignment {
    @Override
    public SliceIdentifier getIdentifierOf(JavaClass type) {
      return SliceIdentifier.of(type.getName().replaceFirst("\\$.*", ""));
    }

    @Override
    public String getDescription() {
      return "top-level classes";
    }
  }
}
