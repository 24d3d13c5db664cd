package dev.rollcall.controller.canary;

import java.time.Duration;

/**
 * What one step of a trial has shown so far.
 *
 * @param compared for how long both sides have had a routable instance
 * @param alone for how long the stable side has had no instance at all, up to now
 */
record Evidence(Duration compared, Duration alone, Counts stable, Counts candidate) {
  static Evidence none() {
    return new Evidence(Duration.ZERO, Duration.ZERO, new Counts(), new Counts());
  }
}
