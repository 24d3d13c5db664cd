package dev.rollcall.controller.platform;

import java.net.URI;
import java.util.Map;

/** The gateways that could send a request to an instance. */
public interface Gateways {
  /** Each gateway's name and the URL of its admin port. Throws if that is not known. */
  Map<String, URI> find();

  /** Asks a gateway that lags to look at the published file now. */
  default void nudge(String name) {}
}
