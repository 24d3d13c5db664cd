package dev.rollcall.controller.platform;

import java.util.Optional;

/** The place from which gateways read their file. */
public interface Publisher {
  /** What was there at one moment. */
  interface Slot {
    Optional<ConfigFile> file();

    /**
     * Replaces the file in one step, or throws if someone else has changed it since it was read.
     */
    void replace(ConfigFile next);
  }

  Slot read();

  /** The body as this place can hold it. */
  default String fit(String body) {
    return body;
  }
}
