package dev.rollcall.cli;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;

/** Writes times for people: in UTC, as logs have them, and as an age. */
record Times(Instant now) {
  /** As in "2030-01-02 03:04:05Z (2m ago)". */
  String of(String time) {
    Instant then = Instant.parse(time);
    return then.truncatedTo(ChronoUnit.SECONDS).toString().replace('T', ' ')
        + " ("
        + age(then)
        + " ago)";
  }

  private String age(Instant then) {
    Duration age = then.isAfter(now) ? Duration.ZERO : Duration.between(then, now);
    if (age.toDays() >= 2) {
      return age.toDays() + "d";
    }
    if (age.toHours() >= 2) {
      return age.toHours() + "h";
    }
    return age.toMinutes() >= 2 ? age.toMinutes() + "m" : age.toSeconds() + "s";
  }
}
