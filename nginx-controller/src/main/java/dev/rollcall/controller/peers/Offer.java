package dev.rollcall.controller.peers;

import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.text.NamePatterns;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What a peer's gateways have answered.
 *
 * @param tlsName by which nginx can verify them
 * @param addresses of those that answered, each with its port
 */
record Offer(String site, String tlsName, List<String> addresses, Map<String, Protocol> services) {
  Offer {
    addresses = addresses.stream().distinct().sorted().toList();
    services = ImmutableSortedMap.copyOf(services);
  }

  /** Gateways of one site differ only for the moment of a reload. */
  Offer plus(Offer other) {
    Map<String, Protocol> all = new HashMap<>(other.services);
    all.putAll(services);
    return new Offer(
        site, tlsName, Stream.concat(addresses.stream(), other.addresses.stream()).toList(), all);
  }

  Offer only(NamePatterns wanted) {
    return new Offer(site, tlsName, addresses, Maps.filterKeys(services, wanted::matches));
  }
}
