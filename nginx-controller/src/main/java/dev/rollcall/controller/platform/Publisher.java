package dev.rollcall.controller.platform;

import java.util.Optional;

/** The place from which gateways read their file. */
public interface Publisher {
  /** The file as it was read, and the means to replace just that version. */
  interface Slot {
    Optional<ConfigFile> file();

    /**
     * Replaces the file in one step, or throws if someone else has changed it since it was read.
     */
    void replace(ConfigFile next);
  }

  Slot read();

  /** Shortens a file's body if this place has a size limit that calls for it. */
  default String fit(String body) {
    return body;
  }
}
