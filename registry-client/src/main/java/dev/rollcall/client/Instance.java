package dev.rollcall.client;

import java.net.URI;
import java.util.Map;
import java.util.Optional;

/** A routable instance of a service. An interface, so that later releases can add to it. */
public interface Instance {
  /** Its id within the service. */
  String id();

  /** Its scheme, IP address and port. */
  URI uri();

  /** The host as it was registered, which may be a name. */
  String host();

  /** Its share of traffic relative to the others; at least 1. */
  int weight();

  /** Its zone, if it gave one. */
  Optional<String> zone();

  /** Its version, if it gave one. */
  Optional<String> version();

  /** Its metadata. */
  Map<String, String> metadata();
}
