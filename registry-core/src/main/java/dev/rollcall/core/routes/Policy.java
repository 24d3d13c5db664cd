package dev.rollcall.core.routes;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.TrialMark;
import dev.rollcall.core.input.Fields;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.node.JsonNodeFactory;

/**
 * How a route treats the requests that it matches. A field is empty if the route does not set it.
 */
public record Policy(
    Optional<Duration> timeout,
    Optional<Long> maxBodyBytes,
    Optional<Balance> balance,
    Optional<String> preferZone,
    Optional<List<Share>> split,
    Optional<List<Pin>> pins,
    Optional<Boolean> rewriteRedirects,
    Optional<Retry> retry,
    Optional<RateLimit> rateLimit,
    Optional<Cors> cors,
    Optional<Auth> auth,
    Optional<Duration> slowStart,
    Optional<Boolean> ejection,
    Optional<CanaryRules> canary,
    Optional<Boolean> verifyTls) {
  public static final Policy NONE =
      PolicyParser.parse(Fields.of("spec", JsonNodeFactory.instance.objectNode()));

  /** How requests are spread over instances. */
  public enum Balance {
    ROUND_ROBIN,
    LEAST_CONNECTIONS,
    CLIENT_ADDRESS_HASH,
    COOKIE
  }

  /** One version's part of the traffic. */
  public record Share(String version, int percent) {
    public boolean covers(Instance instance) {
      return version.equalsIgnoreCase(instance.traits().version());
    }
  }

  /**
   * Sends the requests whose header or cookie has a value to one version.
   *
   * @param name safe in an nginx file; the value and the version are any text
   */
  public record Pin(Source source, String name, String value, String version) {
    /** Where in a request a pin looks. */
    public enum Source {
      HEADER,
      COOKIE
    }
  }

  /** This policy, with the defaults for the fields that it does not set. */
  public Policy orElse(Policy defaults) {
    return new Policy(
        timeout.or(defaults::timeout),
        maxBodyBytes.or(defaults::maxBodyBytes),
        balance.or(defaults::balance),
        preferZone.or(defaults::preferZone),
        split.or(defaults::split),
        pins.or(defaults::pins),
        rewriteRedirects.or(defaults::rewriteRedirects),
        retry.or(defaults::retry),
        rateLimit.or(defaults::rateLimit),
        cors.or(defaults::cors),
        auth.or(defaults::auth),
        slowStart.or(defaults::slowStart),
        ejection.or(defaults::ejection),
        canary.or(defaults::canary),
        verifyTls.or(defaults::verifyTls));
  }

  /** This policy, with the installation's choice if it does not say whether to verify TLS. */
  public Policy orVerifyTls(boolean usual) {
    return new Policy(
        timeout,
        maxBodyBytes,
        balance,
        preferZone,
        split,
        pins,
        rewriteRedirects,
        retry,
        rateLimit,
        cors,
        auth,
        slowStart,
        ejection,
        canary,
        verifyTls.or(() -> Optional.of(usual)));
  }

  public boolean verifiesTls() {
    return verifyTls.orElse(true);
  }

  public boolean ejects() {
    return ejection.orElse(true);
  }

  /** Empty to use every instance. */
  public List<Share> shares() {
    return split.orElse(List.of());
  }

  /** The instances that a request with no pin can be sent to. */
  public List<Instance> targets(Service service) {
    List<Instance> sharing =
        candidates(service)
            .filter(
                each ->
                    shares().stream().anyMatch(share -> share.percent() > 0 && share.covers(each)))
            .toList();
    if (!sharing.isEmpty()) {
      return sharing;
    }
    // A split that a deploy has left behind must not empty its service.
    List<Instance> unnamed =
        candidates(service).filter(each -> shares().isEmpty() || !names(each)).toList();
    // Nor may a canary's verdict on the one version that has a share.
    return unnamed.isEmpty() && service.instances().stream().anyMatch(this::hasFailedWithShare)
        ? candidates(service).toList()
        : unnamed;
  }

  /** The instances of one version that a request can be sent to. */
  public List<Instance> targets(Service service, String version) {
    return candidates(service)
        .filter(each -> version.equalsIgnoreCase(each.traits().version()) || each.isOf(version))
        .toList();
  }

  /**
   * The versions that take the traffic because none with a share can, sorted. The empty text stands
   * for instances with no version.
   */
  public List<String> standIns(Service service) {
    return shares().isEmpty()
        ? List.of()
        : targets(service).stream()
            .filter(each -> !names(each))
            .map(each -> requireNonNullElse(each.traits().version(), ""))
            .distinct()
            .sorted()
            .toList();
  }

  /** Says that such versions take the traffic, if there are any. */
  public static Optional<String> explain(List<String> standIns) {
    return Optional.of(standIns)
        .filter(versions -> !versions.isEmpty())
        .map(
            versions ->
                "no version that its split gives a share has a routable instance, so the traffic"
                    + " goes to "
                    + versions.stream()
                        .map(version -> version.isEmpty() ? "those with no version" : version)
                        .collect(joining(", ")));
  }

  private boolean hasFailedWithShare(Instance instance) {
    return instance.is(TrialMark.Kind.FAILED)
        && shares().stream().anyMatch(share -> share.percent() > 0 && share.covers(instance));
  }

  private Stream<Instance> candidates(Service service) {
    return service.behindGateway().stream()
        .filter(each -> !(verifiesTls() && each.endpoint().lacksTlsName()));
  }

  private boolean names(Instance instance) {
    return Stream.concat(
            shares().stream().map(Share::version),
            pins.orElse(List.of()).stream().map(Pin::version))
        .anyMatch(version -> version.equalsIgnoreCase(instance.traits().version()));
  }
}
