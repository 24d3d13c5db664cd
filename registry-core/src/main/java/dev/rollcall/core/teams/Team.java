package dev.rollcall.core.teams;

import dev.rollcall.core.catalog.ServiceNames;
import dev.rollcall.core.gateway.PoolReport;
import dev.rollcall.core.text.NamePatterns;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * What one namespace may claim.
 *
 * @param services names, or prefixes such as web-*
 * @param hosts names, or suffixes such as *.shop.example.com
 * @param paths prefixes, on segment boundaries
 * @param pools those that its routes may name
 * @param auth the login services that its routes may name, besides its own services
 */
public record Team(
    String namespace,
    @DefaultValue List<String> services,
    @DefaultValue List<String> hosts,
    @DefaultValue List<String> paths,
    @DefaultValue(PoolReport.DEFAULT) List<String> pools,
    @DefaultValue List<String> auth) {
  public Team {
    services = services.stream().map(ServiceNames::normalize).toList();
    auth = auth.stream().map(ServiceNames::normalize).toList();
    hosts =
        hosts.stream()
            .map(host -> host.strip().toLowerCase(Locale.ROOT).replaceFirst("[.]$", ""))
            .toList();
    paths =
        paths.stream()
            .map(path -> path.strip().replaceFirst("^/?", "/").replaceFirst("/([*][*])?$", ""))
            .toList();
    pools = pools.stream().map(pool -> pool.strip().toLowerCase(Locale.ROOT)).toList();
    for (String host : hosts) {
      if (!host.matches("([*][.])?[a-z0-9-]+([.][a-z0-9-]+)*")) {
        throw new IllegalArgumentException(
            "rollcall.teams takes hosts such as shop.example.com or *.example.com, not '"
                + host
                + "'");
      }
    }
  }

  /** One that may claim only these services. */
  public static Team withOnly(String namespace, List<String> services) {
    return new Team(namespace, services, List.of(), List.of(), List.of(), List.of());
  }

  public boolean hasHost(String host) {
    return hosts.stream()
        .anyMatch(
            each -> each.startsWith("*") ? host.endsWith(each.substring(1)) : host.equals(each));
  }

  /** Takes a path with no slash at the end. */
  private boolean hasPath(String path) {
    return paths.stream().anyMatch(each -> (path + "/").startsWith(each + "/"));
  }

  /** Why the team may not use a service's name, if so. */
  public Optional<String> objectionToService(String name) {
    return objection(new NamePatterns(services).matches(name), "service " + name, services);
  }

  public Optional<String> objectionToLogin(String name) {
    List<String> listed = Stream.concat(services.stream(), auth.stream()).toList();
    return objection(
        new NamePatterns(listed).matches(name), "service " + name + " for auth", listed);
  }

  public Optional<String> objectionToHost(String host) {
    return objection(hasHost(host), "host " + host, hosts);
  }

  public Optional<String> objectionToPath(String path) {
    return objection(hasPath(path), "path " + (path.isEmpty() ? "/" : path), paths);
  }

  public Optional<String> objectionToPool(String pool) {
    return objection(pools.contains(pool), "pool " + pool, pools);
  }

  private Optional<String> objection(boolean allowed, String claim, List<String> listed) {
    return allowed
        ? Optional.empty()
        : Optional.of(
            "The namespace %s may not use the %s; the operator's list of teams gives it %s"
                .formatted(
                    namespace, claim, listed.isEmpty() ? "none" : String.join(", ", listed)));
  }
}
