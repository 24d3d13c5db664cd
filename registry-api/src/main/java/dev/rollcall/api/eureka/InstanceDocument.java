package dev.rollcall.api.eureka;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.HealthCheck;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Protocol;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import dev.rollcall.core.catalog.TrialMark;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Writes an instance as Eureka's JSON. It adds no field of Rollcall's, because a Spring client
 * fails its whole fetch on an unknown field.
 */
public final class InstanceDocument {
  /** What a delta says happened to an instance. */
  public enum Action {
    ADDED,
    MODIFIED,
    DELETED
  }

  private InstanceDocument() {}

  public static ObjectNode of(Instance instance, Action action) {
    Map<String, String> extras = extras(instance);
    long registeredAt = instance.registeredAt().toEpochMilli();
    ObjectNode document =
        JsonNodeFactory.instance
            .objectNode()
            .put("instanceId", instance.key().id())
            .put(
                "hostName",
                Extras.isEureka(instance)
                    ? instance.endpoint().host()
                    : reachableHost(instance.endpoint()))
            .put("app", appName(instance.key().service()))
            .put("ipAddr", extras.get(Extras.IP_ADDRESS))
            .put("status", status(instance).name())
            .put(
                "overriddenStatus", requireNonNullElse(instance.override(), Status.UNKNOWN).name());
    for (String port : List.of("port", "securePort")) {
      document
          .putObject(port)
          .put("$", number(extras, Extras.field(port)))
          .put("@enabled", extras.get(Extras.enabled(port)));
    }
    document.put("countryId", number(extras, Extras.COUNTRY));
    writeDataCenter(document.putObject("dataCenterInfo"), extras);
    document
        .putObject("leaseInfo")
        .put("renewalIntervalInSecs", number(extras, Extras.INTERVAL))
        .put("durationInSecs", number(extras, Extras.DURATION))
        .put("registrationTimestamp", registeredAt)
        .put("lastRenewalTimestamp", registeredAt)
        .put("evictionTimestamp", 0)
        .put("serviceUpTimestamp", registeredAt);
    ObjectNode metadata = document.putObject("metadata");
    metadata(instance).forEach(metadata::put);
    for (String name : Extras.TEXTS) {
      String value = extras.get(Extras.field(name));
      // A client sends "na" for the field sid when it has none, and Eureka leaves that out.
      if (value != null && !(name.equals("sid") && value.equals("na"))) {
        document.put(name, value);
      }
    }
    return document
        .put("isCoordinatingDiscoveryServer", "false")
        .put("lastUpdatedTimestamp", String.valueOf(registeredAt))
        .put("lastDirtyTimestamp", String.valueOf(Extras.dirtyAt(instance)))
        .put("actionType", action.name());
  }

  public static String appName(String service) {
    return service.toUpperCase(Locale.ROOT);
  }

  /** Eureka clients know only the status, so it must also say what else withholds traffic. */
  public static Status status(Instance instance) {
    if (instance.hasUnknownValue()) {
      return Status.UNKNOWN;
    }
    if (instance.effectiveStatus() != Status.UP) {
      return instance.effectiveStatus();
    }
    if (!instance.maintenance().isEmpty() || instance.is(TrialMark.Kind.FAILED)) {
      return Status.OUT_OF_SERVICE;
    }
    if (instance.ejection() != null && instance.trial() == null) {
      return Status.DOWN;
    }
    return switch (instance.health()) {
      case PENDING -> Status.STARTING;
      case FAILING -> Status.DOWN;
      case UNKNOWN -> Status.UNKNOWN;
      case PASSING, TIMING_OUT, UNCHECKED ->
          instance.traits().weight() == 0 && !Extras.isEureka(instance)
              ? Status.OUT_OF_SERVICE
              : Status.UP;
    };
  }

  /** The comma list in {@code vipAddress} or {@code secureVipAddress}. */
  static List<String> vips(Instance instance, String field) {
    return Extras.isEureka(instance)
        ? Splitter.on(',')
            .splitToList(instance.registration().extras().getOrDefault(Extras.field(field), ""))
        : List.of(instance.key().service());
  }

  /** The instance's Eureka fields. A native instance gets those that a client would have sent. */
  private static Map<String, String> extras(Instance instance) {
    if (Extras.isEureka(instance)) {
      return instance.registration().extras();
    }
    Endpoint endpoint = instance.endpoint();
    boolean secure = endpoint.scheme() == Scheme.HTTPS;
    int ttl = instance.registration().lifetime().ttlSeconds();
    Map<String, String> extras = new HashMap<>();
    extras.put(Extras.IP_ADDRESS, requireNonNullElse(endpoint.address(), endpoint.host()));
    for (String port : List.of("port", "securePort")) {
      extras.put(Extras.field(port), String.valueOf(endpoint.port()));
      extras.put(Extras.enabled(port), String.valueOf(secure == port.equals("securePort")));
    }
    extras.put(Extras.COUNTRY, "1");
    extras.put(Extras.DATA_CENTER, "MyOwn");
    extras.put(Extras.INTERVAL, String.valueOf(ttl / 2));
    extras.put(Extras.DURATION, String.valueOf(ttl));
    extras.put(
        Extras.field("homePageUrl"),
        endpoint.scheme().lowerCase() + "://" + endpoint.authority() + "/");
    HealthCheck check = instance.registration().healthCheck();
    if (check != null && check.type() == Protocol.HTTP) {
      String base = endpoint.scheme().lowerCase() + "://" + reachableHost(endpoint) + ":";
      String checkUrl = base + check.targetOn(endpoint).port() + check.path();
      extras.put(Extras.field("statusPageUrl"), base + endpoint.port() + "/");
      extras.put(Extras.field("healthCheckUrl"), checkUrl);
      if (secure) {
        extras.put(Extras.field("secureHealthCheckUrl"), checkUrl);
      }
    }
    extras.put(Extras.field("vipAddress"), instance.key().service());
    extras.put(Extras.field("secureVipAddress"), instance.key().service());
    return extras;
  }

  /** The hostName of a native instance: its address, or for https the name on its certificate. */
  private static String reachableHost(Endpoint endpoint) {
    String host =
        endpoint.scheme() == Scheme.HTTPS
            ? endpoint.host()
            : requireNonNullElse(endpoint.address(), endpoint.host());
    return host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
  }

  private static Map<String, String> metadata(Instance instance) {
    Traits traits = instance.traits();
    Map<String, String> metadata = new TreeMap<>(traits.metadata());
    // A Java client would load the class that this entry names.
    metadata.remove("@class");
    if (!Extras.isEureka(instance)) {
      metadata.put("weight", String.valueOf(traits.weight()));
      Optional.ofNullable(traits.zone()).ifPresent(zone -> metadata.put("zone", zone));
      Optional.ofNullable(traits.version()).ifPresent(version -> metadata.put("version", version));
    }
    return metadata;
  }

  /**
   * Java clients load the class named in @class, so a name that a client sent is never passed on.
   */
  private static void writeDataCenter(ObjectNode out, Map<String, String> extras) {
    boolean amazon = "Amazon".equals(extras.get(Extras.DATA_CENTER));
    out.put(
            "@class",
            amazon
                ? "com.netflix.appinfo.AmazonInfo"
                : "com.netflix.appinfo.InstanceInfo$DefaultDataCenterInfo")
        .put("name", extras.get(Extras.DATA_CENTER));
    if (amazon) {
      ObjectNode metadata = out.putObject("metadata");
      new TreeMap<>(extras)
          .forEach(
              (name, value) -> {
                if (name.startsWith(Extras.DATA_CENTER_METADATA)) {
                  metadata.put(name.substring(Extras.DATA_CENTER_METADATA.length()), value);
                }
              });
    }
  }

  private static int number(Map<String, String> extras, String name) {
    return Integer.parseInt(extras.getOrDefault(name, "0"));
  }
}
