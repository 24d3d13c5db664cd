package dev.rollcall.core.gateway;

import dev.rollcall.core.store.Revision;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the controller last found each gateway to serve.
 *
 * @param problem why changes cannot reach the gateways, if the controller knows
 */
public record GatewayReport(
    long publishedGeneration,
    Revision confirmed,
    List<Gateway> gateways,
    @Nullable String problem) {
  public static final GatewayReport NONE =
      new GatewayReport(0, new Revision("", 0), List.of(), null);

  /**
   * One gateway.
   *
   * @param generation the file it last said it serves; 0 for none
   * @param reached the newest revision whose file has settled there, so that no older one routes a
   *     new request
   */
  public record Gateway(String name, boolean reachable, long generation, long reached) {}

  public GatewayReport {
    gateways = List.copyOf(gateways);
  }

  public GatewayReport withProblem(@Nullable String next) {
    return new GatewayReport(publishedGeneration, confirmed, gateways, next);
  }

  public List<String> names() {
    return gateways.stream().map(Gateway::name).toList();
  }

  /** The names of the gateways that have yet to reach a revision. */
  public List<String> pending(Revision revision) {
    return gateways.stream()
        .filter(gateway -> !new Revision(confirmed.epoch(), gateway.reached()).hasReached(revision))
        .map(Gateway::name)
        .toList();
  }
}
