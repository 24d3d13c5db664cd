package dev.rollcall.core.etcd;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.net.PercentEscaper;
import dev.rollcall.core.catalog.InstanceKey;
import io.etcd.jetcd.ByteSequence;
import java.net.URLDecoder;
import java.util.Optional;

/**
 * The layout of Rollcall's keys. It is a storage format: see docs/storage.md before changing it.
 */
final class Keys {
  private static final String ROOT = "/rollcall/v1/";
  private static final String INSTANCES = ROOT + "instances/";
  private static final String WITNESSES = ROOT + "witnesses/";
  private static final String CONTROLLERS = ROOT + "controllers/";
  private static final String MAINTENANCE = ROOT + "maintenance/";
  private static final String EVENTS = "/rollcall/history/";
  private static final String BULLETINS = "/rollcall/bulletins/";
  private static final PercentEscaper ESCAPER = new PercentEscaper("-_.:", false);

  static final ByteSequence PREFIX = bytes(ROOT);
  static final ByteSequence EPOCH = bytes(ROOT + "epoch");
  static final ByteSequence BARRIER = bytes(ROOT + "barrier");
  static final ByteSequence TOMBSTONE = bytes(ROOT + "tombstone");
  static final ByteSequence GATEWAYS = bytes(ROOT + "gateways");
  static final ByteSequence MAINTENANCE_TURN = bytes(ROOT + "maintenance-turn");
  static final ByteSequence MAINTENANCE_LIFTED = bytes(ROOT + "maintenance-lifted");
  static final ByteSequence HISTORY = bytes(EVENTS);

  private Keys() {}

  static ByteSequence instance(InstanceKey key) {
    return naming(INSTANCES, key);
  }

  static ByteSequence witness(InstanceKey key) {
    return naming(WITNESSES, key);
  }

  static ByteSequence lock(String name) {
    return bytes(ROOT + "locks/" + name);
  }

  static ByteSequence controller(String name) {
    return bytes(CONTROLLERS + name);
  }

  static ByteSequence maintenance(String name) {
    return bytes(MAINTENANCE + ESCAPER.escape(name));
  }

  static ByteSequence event(String name) {
    return bytes(EVENTS + name);
  }

  /** The prefix of every installation's bulletin on a topic. */
  static ByteSequence bulletins(String topic) {
    return bytes(BULLETINS + topic + "/");
  }

  static ByteSequence bulletin(String topic, String installation) {
    return bulletins(topic).concat(bytes(ESCAPER.escape(installation)));
  }

  static Optional<String> asMaintenance(ByteSequence key) {
    return below(MAINTENANCE, key).map(name -> URLDecoder.decode(name, UTF_8));
  }

  static Optional<String> asEvent(ByteSequence key) {
    return below(EVENTS, key);
  }

  static Optional<InstanceKey> asInstance(ByteSequence key) {
    return named(INSTANCES, key);
  }

  static Optional<InstanceKey> asWitness(ByteSequence key) {
    return named(WITNESSES, key);
  }

  static Optional<String> asController(ByteSequence key) {
    return below(CONTROLLERS, key);
  }

  static ByteSequence bytes(String text) {
    return ByteSequence.from(text, UTF_8);
  }

  private static ByteSequence naming(String prefix, InstanceKey key) {
    return bytes(prefix + ESCAPER.escape(key.service()) + "/" + ESCAPER.escape(key.id()));
  }

  private static Optional<InstanceKey> named(String prefix, ByteSequence key) {
    return below(prefix, key)
        .map(rest -> rest.split("/", -1))
        .filter(parts -> parts.length == 2)
        .map(
            parts ->
                new InstanceKey(
                    URLDecoder.decode(parts[0], UTF_8), URLDecoder.decode(parts[1], UTF_8)));
  }

  private static Optional<String> below(String prefix, ByteSequence key) {
    String text = key.toString(UTF_8);
    return text.startsWith(prefix)
        ? Optional.of(text.substring(prefix.length()))
        : Optional.empty();
  }
}
