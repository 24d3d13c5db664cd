package dev.rollcall.core.routes;

import dev.rollcall.core.catalog.Limits;
import dev.rollcall.core.input.Fields;
import java.util.List;
import java.util.Optional;

/**
 * How many requests each gateway lets through.
 *
 * @param burst how many more may come at once
 * @param header counts by its value; a request without it counts by its caller
 */
public record RateLimit(int perSecond, int burst, Optional<HeaderName> header) {
  private static final int MAX = 1_000_000;

  static RateLimit parse(Fields fields) {
    fields.allowOnly(List.of("perSecond", "burst", "header"), List.of());
    int perSecond = fields.integer("perSecond").orElseThrow(() -> fields.missing("perSecond"));
    Limits.requireBetween("rateLimit.perSecond", perSecond, 1, MAX);
    // With no burst, nginx would refuse the second of two requests that come together.
    int burst = fields.integer("burst").orElse(perSecond);
    Limits.requireBetween("rateLimit.burst", burst, 0, MAX);
    return new RateLimit(
        perSecond,
        burst,
        fields.text("header").map(name -> HeaderName.of("rateLimit.header", name)));
  }

  public String describe() {
    return "%d a second and bursts of %d for each %s"
        .formatted(perSecond, burst, header.map(HeaderName::text).orElse("caller"));
  }
}
