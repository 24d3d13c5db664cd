package dev.rollcall.client;

import java.time.Duration;

/** An instance for which this client sends heartbeats. */
public interface Registration extends AutoCloseable {
  /** The instance's id. */
  String id();

  /** Whether the registry accepted the latest registration or heartbeat. */
  boolean isRegistered();

  /** Whether the latest try found no working registry, as against one that refused it. */
  default boolean isRegistryOutOfReach() {
    return false;
  }

  /** Reports a new status, in the background. */
  void setStatus(Status status);

  /**
   * Stops the heartbeats, deregisters, and waits until no gateway can send a new request. Keep
   * serving until it returns.
   *
   * @return false if that was not confirmed in time
   */
  boolean drain(Duration timeout);

  /** Drains, with the client's drain timeout, unless that has been done. */
  @Override
  void close();
}
