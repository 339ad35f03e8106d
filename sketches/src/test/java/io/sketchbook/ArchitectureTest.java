package io.sketchbook;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import io.sketchbook.offheap.UnmappedException;
import io.sketchbook.offheap.Words;
import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.Test;

/** Holds the layers that docs/architecture.md draws. */
class ArchitectureTest {
  private static final String INTERNAL = "io.sketchbook.internal.";

  /** From the top down. The packages of one layer do not know each other. */
  private static final List<List<String>> LAYERS =
      List.of(
          List.of("store", "ingest"),
          List.of("file"),
          List.of("filter", "fingerprint", "distinct", "frequency", "hashring", "fuse"),
          List.of("kernel"),
          List.of("batch", "clock"));

  private static final int ALGORITHMS = 2;

  /** The API's plain values and exceptions, which lie below every layer. */
  private static final DescribedPredicate<JavaClass> VALUES =
      belongToAnyOf(
          Bounds.class,
          FilterLoad.class,
          Health.class,
          Verification.class,
          NoSuchSketchException.class,
          SketchFullException.class);

  private static final DescribedPredicate<JavaClass> API =
      resideInAPackage("io.sketchbook").and(DescribedPredicate.not(VALUES));

  private static final JavaClasses LIBRARY =
      new ClassFileImporter()
          .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
          .importPackages("io.sketchbook");

  @Test
  void everyInternalPackageIsInALayer() {
    classes()
        .that()
        .resideInAPackage(INTERNAL + "*..")
        .should()
        .resideInAnyPackage(packages(0, LAYERS.size()))
        .check(LIBRARY);
  }

  @Test
  void aPackageUsesOnlyLowerLayers() {
    for (int layer = 0; layer < LAYERS.size(); layer++) {
      for (String own : packages(layer, layer + 1)) {
        noClasses()
            .that()
            .resideInAPackage(own)
            .should()
            .dependOnClassesThat(
                API.or(
                    resideInAnyPackage(packages(0, layer + 1))
                        .and(DescribedPredicate.not(resideInAPackage(own)))))
            .check(LIBRARY);
      }
    }
  }

  @Test
  void theValuesOfTheApiUseNothingOfTheLibrary() {
    noClasses()
        .that(VALUES)
        .should()
        .dependOnClassesThat(API.or(resideInAPackage(INTERNAL + ".")))
        .check(LIBRARY);
  }

  @Test
  void theStoreAndItsFilesKnowNoKindOfSketch() {
    noClasses()
        .that()
        .resideInAnyPackage(packages(0, ALGORITHMS))
        .should()
        .dependOnClassesThat()
        .resideInAnyPackage(packages(ALGORITHMS, ALGORITHMS + 1))
        .check(LIBRARY);
  }

  @Test
  void aKernelKnowsWordsButNoFile() {
    noClasses()
        .that()
        .resideInAnyPackage(packages(ALGORITHMS, ALGORITHMS + 2))
        .should()
        .dependOnClassesThat(
            resideInAnyPackage("java.nio.file..", "java.nio.channels..", "io.sketchbook.offheap..")
                .and(
                    DescribedPredicate.not(
                        belongToAnyOf(Words.class, Words[].class, UnmappedException.class))))
        .check(LIBRARY);
  }

  @Test
  void noPackagesFormACycle() {
    slices()
        .matching("io.(**)")
        .should()
        .beFreeOfCycles()
        .ignoreDependency(DescribedPredicate.alwaysTrue(), VALUES)
        .check(LIBRARY);
  }

  @Test
  void everyPackageHasAPackageInfo() {
    assertThat(LIBRARY.stream().map(JavaClass::getPackage).distinct())
        .allMatch(each -> each.isAnnotatedWith(NullMarked.class));
  }

  private static String[] packages(int fromLayer, int toLayer) {
    return LAYERS.subList(fromLayer, toLayer).stream()
        .flatMap(List::stream)
        .map(name -> INTERNAL + name)
        .toArray(String[]::new);
  }
}
