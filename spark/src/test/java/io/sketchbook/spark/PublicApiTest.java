package io.sketchbook.spark;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;
import static scala.jdk.javaapi.CollectionConverters.asJava;

import com.tngtech.archunit.core.domain.AccessTarget;
import com.tngtech.archunit.core.domain.Dependency;
import com.tngtech.archunit.core.domain.JavaAccess;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaCodeUnit;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkContext;
import org.apache.spark.internal.config.ConfigEntry;
import org.apache.spark.sql.RuntimeConfig;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.util.Utils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import scala.reflect.api.JavaUniverse;
import scala.reflect.api.Names;
import scala.reflect.api.Symbols.SymbolApi;

/**
 * Keeps the module to Spark's public API. What Scala marks {@code private[spark]} is public in the
 * bytecode, so javac accepts it, and only Scala's reflection can tell.
 */
@Tag("stress")
@Tag("smoke")
class PublicApiTest {
  /**
   * The packages that Spark leaves out of its API documentation, though Scala calls them public.
   */
  private static final Pattern INTERNAL_PACKAGE =
      Pattern.compile(
          ".*\\.(artifact|catalyst|classic|collection|deploy|errors|execution|executor|internal"
              + "|memory|network|rpc|shuffle|ui|unsafe)(\\..*)?");

  private static final JavaUniverse SCALA = scala.reflect.runtime.package$.MODULE$.universe();

  private static final JavaUniverse.JavaMirror MIRROR =
      SCALA.runtimeMirror(PublicApiTest.class.getClassLoader());

  @Test
  void allThatTheModuleUsesOfSparkIsPublicAndExistsInThisVersion() {
    JavaClasses module =
        new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackagesOf(SparkSketches.class);
    assertThat(module.contain(SketchBuild.class)).isTrue();
    assertThat(privateUsesIn(module)).isEmpty();
  }

  @Test
  void theCheckFindsPrivateClassesObjectsMembersAndPackages() {
    assertThat(privateUsesIn(new ClassFileImporter().importClasses(Trespasser.class)))
        .containsExactlyInAnyOrder(
            "org.apache.spark.sql.types.IntegralType",
            "org.apache.spark.util.Utils.isTesting()",
            "org.apache.spark.SparkContext.cleaner()",
            "org.apache.spark.sql.RuntimeConfig.get(org.apache.spark.internal.config.ConfigEntry)",
            "org.apache.spark.internal.config.ConfigEntry",
            "org.apache.spark.sql.catalyst.InternalRow");
  }

  static final class Trespasser {
    static boolean uses(
        SparkContext context,
        DataType type,
        InternalRow row,
        RuntimeConfig conf,
        ConfigEntry<?> entry) {
      return type instanceof IntegralType
          && Utils.isTesting()
          && context.cleaner().isDefined()
          && context.isLocal()
          && conf.get("public") != null
          && conf.get(entry) != null
          && row != null;
    }
  }

  private static Set<String> privateUsesIn(JavaClasses classes) {
    Stream<String> types =
        classes.stream()
            .flatMap(user -> user.getDirectDependenciesFromSelf().stream())
            .map(Dependency::getTargetClass)
            .filter(type -> isSparks(type) && !isPublic(type))
            .map(JavaClass::getName);
    Stream<String> members =
        classes.stream()
            .flatMap(user -> user.getAccessesFromSelf().stream())
            .<AccessTarget>map(JavaAccess::getTarget)
            .filter(target -> isSparks(target.getOwner()))
            .filter(target -> !isPublic(target))
            .map(AccessTarget::getFullName);
    return Stream.concat(types, members).collect(toSet());
  }

  private static boolean isSparks(JavaClass type) {
    return type.getName().startsWith("org.apache.spark.");
  }

  private static boolean isPublic(JavaClass type) {
    return !INTERNAL_PACKAGE.matcher(type.getPackageName()).matches()
        && !type.isAnnotatedWith("org.apache.spark.annotation.Private")
        && isPublic(MIRROR.classSymbol(type.reflect()));
  }

  /** Returns false also for a member that this version of Spark lacks. */
  private static boolean isPublic(AccessTarget target) {
    return target.resolveMember().filter(member -> isPublic(target.getOwner(), member)).isPresent();
  }

  private static boolean isPublic(JavaClass type, JavaMember member) {
    SymbolApi owner =
        member.getModifiers().contains(JavaModifier.STATIC)
            ? MIRROR.moduleSymbol(type.reflect())
            : MIRROR.classSymbol(type.reflect());
    Names.NameApi name = (Names.NameApi) ((Names) SCALA).TermName().apply(member.getName());
    List<JavaClass> parameters =
        member instanceof JavaCodeUnit code ? code.getRawParameterTypes() : List.of();
    return isPublic(owner)
        && asJava(owner.info().member(name).alternatives()).stream()
            .noneMatch(overload -> !isPublic(overload) && couldTake(overload, parameters));
  }

  /** Scala has other names for primitives and arrays, so those match any type, to be safe. */
  private static boolean couldTake(SymbolApi overload, List<JavaClass> types) {
    List<String> declared =
        asJava(overload.info().paramLists()).stream()
            .flatMap(list -> asJava(list).stream())
            .map(parameter -> parameter.info().erasure().typeSymbol().name().toString())
            .toList();
    return declared.size() == types.size()
        && IntStream.range(0, types.size())
            .filter(i -> !types.get(i).isPrimitive() && !types.get(i).isArray())
            .allMatch(i -> types.get(i).getSimpleName().equals(declared.get(i)));
  }

  private static boolean isPublic(SymbolApi symbol) {
    // Scala reads a symbol's modifiers only once its type has been asked for.
    symbol.info();
    return symbol.isPublic();
  }
}
