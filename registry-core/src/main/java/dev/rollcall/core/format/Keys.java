package dev.rollcall.core.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import com.google.common.net.PercentEscaper;
import com.google.common.primitives.Longs;
import dev.rollcall.core.catalog.InstanceKey;
import java.net.URLDecoder;
import java.util.List;

/** The layout of Rollcall's keys. */
public final class Keys {
  public static final String ROOT = "/rollcall/";
  public static final String CATALOG = ROOT + "v1/";
  public static final String POSTS = ROOT + "heard/";
  public static final String HISTORY = ROOT + "history/";
  public static final String PULSE = ROOT + "pulse";
  public static final String RECOVERY = ROOT + "recovery";

  public static final String INSTANCES = CATALOG + "instances/";
  public static final String MAINTENANCE = CATALOG + "maintenance/";
  public static final String CANARIES = CATALOG + "canaries/";
  public static final String CONTROLLERS = CATALOG + "controllers/";
  public static final String INSTALLATIONS = CATALOG + "installations/";
  public static final String POOLS = CATALOG + "pools/";
  public static final String LOCKS = CATALOG + "locks/";
  public static final String EPOCH = CATALOG + "epoch";
  public static final String BARRIER = CATALOG + "barrier";
  public static final String GATEWAYS = CATALOG + "gateways";
  public static final String KEPT = CATALOG + "kept";
  public static final String MAINTENANCE_TURN = CATALOG + "maintenance-turn";

  private static final PercentEscaper ESCAPER = new PercentEscaper("-_.:", false);

  private Keys() {}

  public static String instance(InstanceKey key) {
    return INSTANCES + ESCAPER.escape(key.service()) + "/" + ESCAPER.escape(key.id());
  }

  /** Stands for an instance in lists. It is a strong hash, so that no id can pass for another's. */
  public static long hash(InstanceKey key) {
    return Longs.fromByteArray(Hashing.sha256().hashString(instance(key), UTF_8).asBytes());
  }

  public static String maintenance(String name) {
    return MAINTENANCE + ESCAPER.escape(name);
  }

  /** A routable service's name needs no escapes. */
  public static String canary(String service) {
    return CANARIES + service;
  }

  /** The prefix of one installation's pools. */
  public static String pools(String installation) {
    return POOLS + ESCAPER.escape(installation) + "/";
  }

  public static String pool(String installation, String name) {
    return pools(installation) + ESCAPER.escape(name);
  }

  /** The prefix of every bulletin on a topic. */
  public static String bulletins(String topic) {
    return ROOT + "bulletins/" + topic + "/";
  }

  public static String bulletin(String topic, String name) {
    return bulletins(topic) + ESCAPER.escape(name);
  }

  /** Takes a key below {@link #MAINTENANCE}. */
  public static String asMaintenance(String key) {
    return URLDecoder.decode(key.substring(MAINTENANCE.length()), UTF_8);
  }

  /** Takes a key below {@link #INSTANCES}, and throws if it names no instance. */
  public static InstanceKey asInstance(String key) {
    List<String> names = twoNames(key, INSTANCES);
    InstanceKey named = new InstanceKey(names.get(0), names.get(1));
    // No write or delete of that instance would reach a key that is spelled another way.
    if (!instance(named).equals(key)) {
      throw new IllegalArgumentException("That instance's key is " + instance(named));
    }
    return named;
  }

  static List<String> twoNames(String key, String prefix) {
    String[] parts = key.substring(prefix.length()).split("/", -1);
    if (parts.length != 2) {
      throw new IllegalArgumentException("It is not two names with a slash between");
    }
    return List.of(URLDecoder.decode(parts[0], UTF_8), URLDecoder.decode(parts[1], UTF_8));
  }
}
