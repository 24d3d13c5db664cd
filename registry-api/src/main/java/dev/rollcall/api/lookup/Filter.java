package dev.rollcall.api.lookup;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.toSet;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.catalog.Traits;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Which of a service's instances a caller wants. */
public record Filter(
    boolean anyStatus,
    @Nullable String zone,
    @Nullable String version,
    Map<String, String> metadata) {

  private static final String METADATA = "metadata.";

  /** Refuses what it does not know, since a misspelt filter would return too much. */
  public static Filter parse(Map<String, List<String>> query) {
    boolean anyStatus = false;
    String zone = null;
    String version = null;
    Map<String, String> metadata = new HashMap<>();
    for (var parameter : query.entrySet()) {
      String name = parameter.getKey().strip();
      String value = single(name, parameter.getValue());
      if (name.regionMatches(true, 0, METADATA, 0, METADATA.length())) {
        metadata.put(name.substring(METADATA.length()), value);
        continue;
      }
      switch (name.toLowerCase(Locale.ROOT)) {
        case "status" -> anyStatus = isAny(value.strip());
        case "zone" -> zone = value.isBlank() ? null : value.strip();
        case "version" -> version = value.isBlank() ? null : value.strip();
        default ->
            throw new InvalidInputException(
                name, "is not a filter; these are: status=any, zone, version, metadata.KEY");
      }
    }
    return new Filter(anyStatus, zone, version, metadata);
  }

  /** Takes every {@code service} out of a query, and gives their names. */
  public static Set<String> takeServices(Map<String, List<String>> query) {
    return requireNonNullElse(query.remove("service"), List.<String>of()).stream()
        .filter(name -> name != null && !name.isBlank())
        .map(ServiceNames::normalize)
        .collect(toSet());
  }

  public List<Instance> select(Service service) {
    return (anyStatus ? service.instances() : service.routable())
        .stream().filter(each -> matches(each.traits())).toList();
  }

  private boolean matches(Traits traits) {
    return (zone == null || zone.equalsIgnoreCase(traits.zone()))
        && (version == null || version.equalsIgnoreCase(traits.version()))
        && traits.metadata().entrySet().containsAll(metadata.entrySet());
  }

  private static boolean isAny(String status) {
    if (!status.isEmpty() && !status.equalsIgnoreCase("any")) {
      throw new InvalidInputException(
          "status", "must be any, or left out for the routable instances");
    }
    return !status.isEmpty();
  }

  private static String single(String name, List<String> values) {
    if (values.stream().distinct().count() > 1) {
      throw new InvalidInputException(name, "takes one value, not " + values);
    }
    return requireNonNullElse(values.get(0), "");
  }
}
