package io.sketchbook.bench.harness;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One line of a table: a JMH class with parameters, whose methods are the columns. */
public record Entrant(
    String name,
    Class<?> benchmark,
    Map<String, String> parameters,
    List<String> mappings,
    boolean perMapping,
    @Nullable Fixture fixture) {

  /** The mappings that this JVM has, its default first. */
  public static final List<String> MAPPINGS =
      Runtime.version().feature() >= 22 ? List.of("foreign", "buffer") : List.of("buffer");

  public static Entrant of(String name, Class<?> benchmark) {
    return new Entrant(name, benchmark, Map.of(), MAPPINGS.subList(0, 1), false, null);
  }

  /** Sets a JMH {@code @Param}. */
  public Entrant with(String parameter, Object value) {
    Map<String, String> more = new TreeMap<>(parameters);
    more.put(parameter, value.toString());
    return new Entrant(name, benchmark, more, mappings, perMapping, fixture);
  }

  /** Has the entrant timed on each mapping, not only on the default one. */
  public Entrant onEachMapping() {
    return new Entrant(name, benchmark, parameters, MAPPINGS, true, fixture);
  }

  public Entrant needing(Fixture needed) {
    return new Entrant(name, benchmark, parameters, mappings, perMapping, needed);
  }

  /** Leaves the entrant out, by timing it on no mapping, unless the condition holds. */
  public Entrant onlyIf(boolean condition) {
    return condition ? this : new Entrant(name, benchmark, parameters, List.of(), false, fixture);
  }

  String label(String mapping) {
    return perMapping ? name + " (" + mapping + ")" : name;
  }

  Trial trial(String operation, String mapping) {
    return new Trial(benchmark, operation, parameters, perMapping ? mapping : null, fixture);
  }
}
