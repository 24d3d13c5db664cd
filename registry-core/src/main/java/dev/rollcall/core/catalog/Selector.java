package dev.rollcall.core.catalog;

import com.google.common.base.CharMatcher;
import com.google.common.base.Joiner;
import com.google.common.net.InetAddresses;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Which instances a maintenance entry covers: the whole site, or those that match each part. */
public record Selector(
    @Nullable String host,
    @Nullable String zone,
    @Nullable String service,
    @Nullable String version,
    boolean site) {
  public Selector(
      @Nullable String host,
      @Nullable String zone,
      @Nullable String service,
      @Nullable String version) {
    this(host, zone, service, version, false);
  }

  public Selector {
    if (site != (host == null && zone == null && service == null && version == null)) {
      throw new InvalidInputException(
          "body", "must name a host, a zone, a service or a version, or else have site: true");
    }
    Limits.requireLabel("host", host);
    Limits.requireLabel("zone", zone);
    Limits.requireLabel("service", service);
    Limits.requireLabel("version", version);
    if (host != null && host.matches("[^:]*:[^:]*|.*]:.*")) {
      throw new InvalidInputException(
          "host", "must be a name or an address, with no port or scheme");
    }
    host = host == null ? null : canonical(host);
    service = service == null ? null : ServiceNames.normalize(service);
  }

  public boolean matches(Instance instance) {
    return (zone == null || zone.equalsIgnoreCase(instance.traits().zone()))
        && matchesInAnyZone(instance);
  }

  /** How many instances it misses only because they have no zone; null if none. */
  public @Nullable Integer withoutZone(Services services) {
    long count =
        zone == null
            ? 0
            : services
                .instances()
                .filter(each -> each.traits().zone() == null && matchesInAnyZone(each))
                .count();
    return count == 0 ? null : (int) count;
  }

  private boolean matchesInAnyZone(Instance instance) {
    return (service == null || service.equals(instance.key().service()))
        && (version == null || version.equalsIgnoreCase(instance.traits().version()))
        && (host == null
            || host.equals(instance.endpoint().address())
            || host.equals(canonical(instance.endpoint().host())));
  }

  /** As in "zone east, service pay". */
  @Override
  public String toString() {
    return site
        ? "the whole site"
        : Joiner.on(", ")
            .skipNulls()
            .join(
                part("host", host),
                part("zone", zone),
                part("service", service),
                part("version", version));
  }

  private static @Nullable String part(String name, @Nullable String value) {
    return value == null ? null : name + " " + value;
  }

  /** A name can end in a dot, and an IPv6 address has many spellings. */
  private static String canonical(String host) {
    String bare = CharMatcher.anyOf("[].").trimFrom(host.toLowerCase(Locale.ROOT));
    return bare.contains(":") && !bare.contains("%") && InetAddresses.isInetAddress(bare)
        ? InetAddresses.toAddrString(InetAddresses.forString(bare))
        : bare;
  }
}
