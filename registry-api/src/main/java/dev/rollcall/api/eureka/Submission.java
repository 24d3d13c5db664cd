package dev.rollcall.api.eureka;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import dev.rollcall.core.admission.Admission;
import dev.rollcall.core.admission.NameTimeoutException;
import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.Lifetime;
import dev.rollcall.core.catalog.Limits;
import dev.rollcall.core.catalog.Registration;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import dev.rollcall.core.input.Fields;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;
import tools.jackson.databind.JsonNode;

/**
 * An instance as a Eureka client or server describes it. Unknown fields are ignored, as Eureka
 * does.
 */
public final class Submission {
  private static final int DEFAULT_INTERVAL = 30;
  private static final int DEFAULT_DURATION = 90;

  /** A Spring client backs off to this many heartbeat intervals while the registry is down. */
  private static final int BACKOFF_INTERVALS = 10;

  private final Fields fields;
  private final Map<String, String> extras = new HashMap<>();
  private final Map<String, String> metadata;
  private final InstanceKey key;
  private final String hostName;
  private final Lifetime lifetime;

  public Submission(JsonNode instance, Instant now) {
    this.fields = Fields.of("instance", instance);
    this.hostName = required(fields, "hostName");
    this.metadata = texts(fields, "metadata");
    extras.put(Extras.IP_ADDRESS, required(fields, "ipAddr"));
    extras.put(Extras.COUNTRY, String.valueOf(fields.integer("countryId").orElse(1)));
    extras.put(
        Extras.DIRTY_AT,
        String.valueOf(
            fields.text("lastDirtyTimestamp").map(Longs::tryParse).orElse(now.toEpochMilli())));
    Extras.TEXTS.forEach(
        name -> fields.text(name).ifPresent(value -> extras.put(Extras.field(name), value)));
    readPort("port", 7001, true);
    readPort("securePort", 7002, false);
    readDataCenter();
    this.lifetime = readLease();
    String id =
        fields
            .text("instanceId")
            .orElse(extras.getOrDefault(Extras.DATA_CENTER_METADATA + "instance-id", hostName));
    this.key = new InstanceKey(required(fields, "app"), id);
  }

  public InstanceKey key() {
    return key;
  }

  public Map<String, String> metadata() {
    return metadata;
  }

  Stream<String> vips() {
    return Stream.of("vipAddress", "secureVipAddress")
        .flatMap(field -> fields.text(field).stream())
        .flatMap(Splitter.on(',').omitEmptyStrings()::splitToStream);
  }

  /** UNKNOWN is how clients say that there is no override. */
  Optional<Status> override() {
    return fields
        .text("overriddenStatus")
        .map(Submission::status)
        .filter(status -> status != Status.UNKNOWN);
  }

  /** The address is that of hostName, which Eureka's callers use, or else ipAddr, or else none. */
  public Mono<Registration> resolve(Admission admission) {
    return admission
        .address(hostName)
        .onErrorResume(
            Submission::givesNoAddress, unusable -> admission.address(required(fields, "ipAddr")))
        .map(this::at)
        .onErrorResume(Submission::givesNoAddress, unusable -> Mono.fromSupplier(() -> at(null)));
  }

  public Registration at(@Nullable String address) {
    boolean secure = Boolean.parseBoolean(extras.get(Extras.enabled("securePort")));
    int port =
        Integer.parseInt(extras.getOrDefault(Extras.field(secure ? "securePort" : "port"), "0"));
    boolean open = secure || Boolean.parseBoolean(extras.get(Extras.enabled("port")));
    return new Registration(
        new Endpoint(secure ? Scheme.HTTPS : Scheme.HTTP, hostName, address, open ? port : 0)
            .withTlsName(tlsName(metadata)),
        lifetime,
        fields.text("status").map(Submission::status).orElse(Status.UP),
        traits(metadata),
        null,
        extras);
  }

  /** Takes weight, zone and version from the metadata. Like Eureka, it refuses no value. */
  static Traits traits(Map<String, String> metadata) {
    int weight =
        label(metadata, "weight").map(Ints::tryParse).filter(value -> value >= 0).orElse(1);
    return new Traits(
        Math.min(weight, Limits.MAX_WEIGHT),
        label(metadata, "zone").orElse(null),
        label(metadata, "version").orElse(null),
        metadata);
  }

  static @Nullable String tlsName(Map<String, String> metadata) {
    return label(metadata, "tlsName").filter(Endpoint::isDnsName).orElse(null);
  }

  private static boolean givesNoAddress(Throwable failure) {
    return failure instanceof InvalidInputException || failure instanceof NameTimeoutException;
  }

  private static Optional<String> label(Map<String, String> metadata, String name) {
    return Optional.ofNullable(metadata.get(name)).map(String::strip).filter(Limits::isLabel);
  }

  static Status status(String text) {
    return Arrays.stream(Status.values())
        .filter(each -> each.name().equalsIgnoreCase(text))
        .findFirst()
        .orElse(Status.UNKNOWN);
  }

  /**
   * A port is a number, or an object: with $ and @enabled from JSON, with text and enabled from
   * XML.
   */
  private void readPort(String name, int defaultPort, boolean defaultEnabled) {
    Optional<Fields> object =
        fields.node(name).filter(JsonNode::isObject).flatMap(node -> fields.object(name));
    int port =
        object
            .map(each -> each.integer("$").or(() -> each.integer("")))
            .orElseGet(() -> fields.integer(name))
            .orElse(defaultPort);
    boolean enabled =
        object
            .flatMap(each -> each.flag("@enabled").or(() -> each.flag("enabled")))
            .orElse(defaultEnabled);
    extras.put(Extras.field(name), String.valueOf(port));
    extras.put(Extras.enabled(name), String.valueOf(enabled));
  }

  private void readDataCenter() {
    Fields dataCenter =
        fields.object("dataCenterInfo").orElseThrow(() -> fields.missing("dataCenterInfo"));
    String given = required(dataCenter, "name");
    // Java clients fail on any other name.
    String name =
        Stream.of("Amazon", "Netflix").filter(given::equalsIgnoreCase).findFirst().orElse("MyOwn");
    extras.put(Extras.DATA_CENTER, name);
    if (name.equals("Amazon")) {
      texts(dataCenter, "metadata")
          .forEach((each, value) -> extras.put(Extras.DATA_CENTER_METADATA + each, value));
    }
  }

  private Lifetime readLease() {
    Optional<Fields> lease = fields.object("leaseInfo");
    int interval =
        lease
            .flatMap(each -> each.integer("renewalIntervalInSecs"))
            .filter(value -> value > 0)
            .orElse(DEFAULT_INTERVAL);
    int duration =
        lease
            .flatMap(each -> each.integer("durationInSecs"))
            .filter(value -> value > 0)
            .orElse(DEFAULT_DURATION);
    extras.put(Extras.INTERVAL, String.valueOf(interval));
    extras.put(Extras.DURATION, String.valueOf(duration));
    // Eureka doubles every lease by accident, and some clients' settings work only because of that.
    int ttl = (int) Math.min(Math.max(duration, 2L * interval), Limits.MAX_TTL_SECONDS);
    return new Lifetime(
        ttl,
        (int) Math.min(Math.max(ttl, (long) BACKOFF_INTERVALS * interval), Limits.MAX_TTL_SECONDS));
  }

  /** Eureka marks an empty map with a class name, and XML gives an empty element as a text. */
  private static Map<String, String> texts(Fields from, String name) {
    Map<String, String> texts =
        from.node(name).filter(JsonNode::isObject).isPresent() ? from.texts(name) : new HashMap<>();
    texts.remove("@class");
    texts.remove("class", "java.util.Collections$EmptyMap");
    return texts;
  }

  private static String required(Fields from, String name) {
    return from.text(name).orElseThrow(() -> from.missing(name));
  }
}
