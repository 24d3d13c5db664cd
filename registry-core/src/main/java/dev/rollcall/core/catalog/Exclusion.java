package dev.rollcall.core.catalog;

/** A reason why an instance takes no traffic. */
public enum Exclusion {
  STATUS("The instance reports a status other than UP."),
  OVERRIDE("An operator has overridden its status; delete the override to put it back."),
  MAINTENANCE("It is in maintenance until that is lifted."),
  WEIGHT("Its weight is 0."),
  HEALTH_PENDING("Its health check has not passed yet."),
  HEALTH_FAILING("Its health check is failing."),
  EJECTED("It is ejected: most of the gateways' tries failed while other instances answered."),
  CANARY_FAILED("Its version has failed its canary."),
  ADDRESS("It gave no address that the registry allows."),
  PORT("Its port is not from 1 to 65535."),
  NAME("The service's name cannot be part of a gateway route."),
  SCHEME("The service mixes http and https, and the other scheme has more weight."),
  PROTOCOL("The service mixes http and grpc, and the other protocol has more weight."),
  UNKNOWN_VALUE(
      "A later release of Rollcall stored a value that this one does not know; finish the"
          + " upgrade.");

  private final String explanation;

  Exclusion(String explanation) {
    this.explanation = explanation;
  }

  public String explanation() {
    return explanation;
  }
}
