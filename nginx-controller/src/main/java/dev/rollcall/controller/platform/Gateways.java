package dev.rollcall.controller.platform;

import java.net.URI;
import java.util.Map;
import java.util.Optional;

/** The gateways of one pool that could send a request to an instance. */
public interface Gateways {
  /**
   * One gateway.
   *
   * @param admin the URL of its admin port
   * @param overdue whether it should have ended by now, so that it counts only while it answers
   */
  record Gateway(URI admin, boolean overdue) {}

  /** Each gateway by name. Throws if they are not known. */
  Map<String, Gateway> find();

  /** Makes the next {@link #find} look anew, if it remembers. */
  default void doubt() {}

  /** What is wrong if there is no gateway. Empty if that is on purpose. */
  default Optional<String> problemWithNone() {
    return Optional.empty();
  }

  /** Asks a gateway that lags to look at the published file now. */
  default void refresh(String name) {}
}
