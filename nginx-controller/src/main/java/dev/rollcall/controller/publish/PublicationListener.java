package dev.rollcall.controller.publish;

import java.time.Instant;

/** Is told after each round of publishing which file is in place, even if it did not change. */
public interface PublicationListener {
  void published(Publication publication);

  /**
   * Is told in place of that when the file could not be brought up to date.
   *
   * @param since when the oldest change that it lacks came
   */
  default void failed(String pool, String cause, Instant since) {}
}
