package dev.rollcall.core.manifest;

import com.google.common.base.Splitter;
import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.routes.Route;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.Yaml;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;
import org.yaml.snakeyaml.events.CollectionEndEvent;
import org.yaml.snakeyaml.events.CollectionStartEvent;
import org.yaml.snakeyaml.events.Event;
import org.yaml.snakeyaml.events.MappingStartEvent;
import org.yaml.snakeyaml.events.ScalarEvent;

/**
 * A route in a file that names {@code auth}. It is read as far as the text allows, since a fault
 * anywhere in it must not leave its service open.
 *
 * @param route empty if its name is not known
 */
public record Guard(String route, String service) {
  private static final Pattern AUTH =
      Pattern.compile("(?im)^(?:[^#\\n]*[\\s{,])?[\"']?auth[\"']? *:");
  private static final int MAX_FAULTS = 20;
  private static final int MAX_DEPTH = new LoaderOptions().getNestingDepthLimit();

  static List<Guard> in(String text) {
    return Splitter.onPattern("(?m)^---")
        .splitToStream(text)
        .filter(document -> AUTH.matcher(document).find())
        .map(Guard::scalars)
        .filter(values -> !Kind.STATIC_SERVICE.toString().equalsIgnoreCase(values.get("kind")))
        .map(
            values ->
                new Guard(
                    values.getOrDefault("metadata.name", ""),
                    values.getOrDefault("spec.service", "")))
        .filter(guard -> ServiceNames.isRoutable(guard.service()))
        .toList();
  }

  /** Whether a valid version of it that guards the service is among these routes. */
  public boolean isAmong(List<Route> routes) {
    return routes.stream()
        .filter(each -> route.isEmpty() || each.name().equals(route))
        .anyMatch(each -> each.service().equals(service) && each.policy().auth().isPresent());
  }

  /** Its values by their paths, all in lower case. A line with a fault is passed over. */
  private static Map<String, String> scalars(String document) {
    Map<String, String> values = new HashMap<>();
    List<String> lines = new ArrayList<>(document.lines().toList());
    for (int faults = 0; faults < MAX_FAULTS; faults++) {
      try {
        Iterator<Event> events =
            new Yaml().parse(new StringReader(String.join("\n", lines))).iterator();
        while (events.hasNext()) {
          read(events.next(), "", 0, events, values);
        }
        break;
      } catch (MarkedYAMLException fault) {
        lines.remove(Math.min(fault.getProblemMark().getLine(), lines.size() - 1));
      } catch (YAMLException | IllegalArgumentException unplaced) {
        break;
      }
    }
    return values;
  }

  private static void read(
      Event first, String path, int depth, Iterator<Event> rest, Map<String, String> values) {
    if (first instanceof ScalarEvent scalar) {
      values.put(path, text(scalar));
    } else if (first instanceof CollectionStartEvent) {
      if (depth > MAX_DEPTH) {
        throw new YAMLException("It is nested too deeply");
      }
      for (Event next = rest.next(); !(next instanceof CollectionEndEvent); next = rest.next()) {
        if (first instanceof MappingStartEvent && next instanceof ScalarEvent key) {
          read(
              rest.next(), (path.isEmpty() ? "" : path + ".") + text(key), depth + 1, rest, values);
        } else {
          read(next, path + "[]", depth + 1, rest, values);
        }
      }
    }
  }

  private static String text(ScalarEvent scalar) {
    return scalar.getValue().strip().toLowerCase(Locale.ROOT);
  }
}
