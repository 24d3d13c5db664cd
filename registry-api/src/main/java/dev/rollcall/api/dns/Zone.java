package dev.rollcall.api.dns;

import static java.util.Objects.requireNonNull;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.net.InetAddresses;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Snapshot;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.xbill.DNS.AAAARecord;
import org.xbill.DNS.ARecord;
import org.xbill.DNS.DClass;
import org.xbill.DNS.Name;
import org.xbill.DNS.Record;
import org.xbill.DNS.SOARecord;
import org.xbill.DNS.SRVRecord;
import org.xbill.DNS.Type;

/** The records that the catalog gives each name. Takes one thread. */
final class Zone {
  private static final String SERVICES = "service";
  private static final String ADDRESSES = "addr";
  private static final Pattern HEX = Pattern.compile("[0-9a-f]{8}|[0-9a-f]{32}");

  /** The form of RFC 2782, which is the only one in which HAProxy asks for SRV records. */
  private static final Pattern UNDERSCORED = Pattern.compile("^_([^.]+)[.]_tcp$");

  /** HAProxy divides SRV weights by this. Other callers heed only their ratios. */
  private static final int WEIGHT_SCALE = 256;

  private static final int MAX_SRV_WEIGHT = 65_535;

  /** One record of an answer, and the record to add for its target, if it has one. */
  record Entry(Record answer, @Nullable Record additional) {}

  /** A routable instance, ready for the wire. */
  private record Target(InetAddress address, int port, int weight, Name name) {}

  private final Name origin;
  private final long ttl;

  /** By identity, since an unchanged service is the same object. */
  private final Cache<Service, List<Target>> targets = CacheBuilder.newBuilder().weakKeys().build();

  private final Cache<Services, Set<String>> parents = CacheBuilder.newBuilder().weakKeys().build();

  Zone(DnsSettings settings) {
    this.origin = Name.fromConstantString(settings.zone() + ".");
    this.ttl = settings.ttl().toSeconds();
  }

  boolean contains(Name name) {
    return name.subdomain(origin);
  }

  /** Its minimum is how long resolvers remember that there is no record. */
  Record soa(Snapshot snapshot) {
    return new SOARecord(
        origin,
        DClass.IN,
        ttl,
        origin,
        origin,
        snapshot.revision().number() & 0xffffffffL,
        3600,
        600,
        86_400,
        ttl);
  }

  /** The records of one type for a name in this zone. Empty if the name does not exist. */
  Optional<Stream<Entry>> find(Name name, int type, Snapshot snapshot) {
    if (name.equals(origin)) {
      return Optional.of(
          type == Type.SOA ? Stream.of(new Entry(soa(snapshot), null)) : Stream.of());
    }
    String relative = name.relativize(origin).toString().toLowerCase(Locale.ROOT);
    int dot = relative.lastIndexOf('.');
    String below = relative.substring(0, Math.max(dot, 0));
    return switch (relative.substring(dot + 1)) {
      case SERVICES ->
          service(name, type, UNDERSCORED.matcher(below).replaceFirst("$1"), snapshot.services());
      case ADDRESSES ->
          below.isEmpty()
              ? Optional.of(Stream.of())
              : spelled(below).map(address -> addresses(name, type, Stream.of(address)));
      default -> Optional.empty();
    };
  }

  private Optional<Stream<Entry>> service(Name name, int type, String service, Services services) {
    Service found = services.named(service).orElse(null);
    if (found == null) {
      // Resolvers that ask label by label would stop at a name that does not exist.
      boolean onTheWay =
          parents.asMap().computeIfAbsent(services, Zone::parentsOf).contains(service);
      return onTheWay ? Optional.of(Stream.of()) : Optional.empty();
    }
    List<Target> shuffled =
        new ArrayList<>(targets.asMap().computeIfAbsent(found, this::targetsOf));
    Collections.shuffle(shuffled, ThreadLocalRandom.current());
    return Optional.of(
        type == Type.SRV
            ? shuffled.stream()
                .map(
                    each ->
                        new Entry(
                            new SRVRecord(
                                name, DClass.IN, ttl, 1, each.weight(), each.port(), each.name()),
                            address(each.name(), each.address())))
            : addresses(name, type, shuffled.stream().map(Target::address).distinct()));
  }

  private Stream<Entry> addresses(Name name, int type, Stream<InetAddress> addresses) {
    return addresses
        .map(each -> new Entry(address(name, each), null))
        .filter(each -> type == Type.ANY || type == each.answer().getType());
  }

  private Record address(Name name, InetAddress address) {
    return address instanceof Inet4Address
        ? new ARecord(name, DClass.IN, ttl, address)
        : new AAAARecord(name, DClass.IN, ttl, address);
  }

  private List<Target> targetsOf(Service service) {
    int heaviest =
        service.routable().stream().mapToInt(each -> each.traits().weight()).max().orElse(1);
    int scale = Math.min(WEIGHT_SCALE, MAX_SRV_WEIGHT / Math.max(heaviest, 1));
    return service.routable().stream().map(each -> target(each, scale)).distinct().toList();
  }

  private Target target(Instance instance, int scale) {
    InetAddress address = InetAddresses.forString(requireNonNull(instance.endpoint().address()));
    String name = HexFormat.of().formatHex(address.getAddress()) + "." + ADDRESSES + "." + origin;
    return new Target(
        address,
        instance.endpoint().port(),
        instance.traits().weight() * scale,
        Name.fromConstantString(name));
  }

  private static Optional<InetAddress> spelled(String hex) {
    try {
      return HEX.matcher(hex).matches()
          ? Optional.of(InetAddress.getByAddress(HexFormat.of().parseHex(hex)))
          : Optional.empty();
    } catch (UnknownHostException wrongLength) {
      throw new AssertionError(wrongLength);
    }
  }

  /** What stands before ".service" in each name on the way to a service, such as "b" for "a.b". */
  private static Set<String> parentsOf(Services services) {
    Set<String> found = new HashSet<>(Set.of("", "_tcp"));
    for (Service service : services.all()) {
      String name = service.name();
      for (int dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
        found.add(name.substring(dot + 1));
      }
    }
    return found;
  }
}
