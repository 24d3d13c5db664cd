package dev.rollcall.api.eureka;

import dev.rollcall.core.catalog.Instance;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The names under which Eureka's own fields are stored. They are a storage format: see
 * docs/storage.md.
 */
public final class Extras {
  static final String IP_ADDRESS = "eureka.ipAddr";
  static final String DIRTY_AT = "eureka.lastDirtyTimestamp";
  static final String COUNTRY = "eureka.countryId";
  static final String INTERVAL = "eureka.renewalIntervalInSecs";
  static final String DURATION = "eureka.durationInSecs";
  static final String DATA_CENTER = "eureka.dataCenter";
  static final String DATA_CENTER_METADATA = "eureka.dataCenter.";

  /** Optional texts, stored and returned as they came, in the order that Eureka writes them. */
  static final List<String> TEXTS =
      List.of(
          "appGroupName",
          "homePageUrl",
          "statusPageUrl",
          "healthCheckUrl",
          "secureHealthCheckUrl",
          "vipAddress",
          "secureVipAddress",
          "asgName",
          "sid");

  private Extras() {}

  static String field(String name) {
    return "eureka." + name;
  }

  static String enabled(String port) {
    return "eureka." + port + ".enabled";
  }

  static boolean isEureka(Instance instance) {
    return instance.registration().extras().containsKey(IP_ADDRESS);
  }

  /** When the instance's owner last changed it, by the owner's clock. */
  public static long dirtyAt(Instance instance) {
    String stored = instance.registration().extras().get(DIRTY_AT);
    return stored == null ? instance.registeredAt().toEpochMilli() : Long.parseLong(stored);
  }

  static Instance withDirtyAt(Instance instance, long dirtyAt) {
    Map<String, String> extras = new HashMap<>(instance.registration().extras());
    extras.put(DIRTY_AT, String.valueOf(dirtyAt));
    return instance.withRegistration(instance.registration().withExtras(extras));
  }
}
