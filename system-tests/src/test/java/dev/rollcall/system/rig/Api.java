package dev.rollcall.system.rig;

import static dev.rollcall.system.rig.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import java.util.List;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** The native API. */
public final class Api extends Http {
  public Api(String base, String... standingHeaders) {
    super(base, standingHeaders);
  }

  public static String path(String service, String id) {
    return "/v1/services/" + service + "/instances/" + id;
  }

  /**
   * Registers a loopback port, with a lease that outlasts the test unless the fields say otherwise.
   */
  public Reply register(String service, String id, int port, String... fields) {
    ObjectNode body =
        JSON.createObjectNode().put("host", "127.0.0.1").put("port", port).put("ttlSeconds", 3600);
    body.setAll(
        (ObjectNode) JSON.readTree("{" + String.join(",", fields).replace('\'', '"') + "}"));
    Reply reply = put(path(service, id), body.toString());
    assertThat(reply.status()).as(reply.body()).isIn(200, 201);
    return reply;
  }

  public Reply register(String service, Backend backend, String... fields) {
    return register(service, backend.id(), backend.port(), fields);
  }

  public Reply heartbeat(String service, String id) {
    return put(path(service, id) + "/heartbeat", "");
  }

  public JsonNode lookup(String service) {
    return get("/v1/services/" + service + "/instances").expect(200).json();
  }

  public List<String> ids(String service) {
    return ids(service, "");
  }

  public List<String> ids(String service, String query) {
    return get("/v1/services/" + service + "/instances?" + query)
        .expect(200)
        .json()
        .path("instances")
        .valueStream()
        .map(each -> each.path("id").asString())
        .toList();
  }

  public JsonNode instance(String service, String id) {
    return get(path(service, id)).expect(200).json();
  }

  public JsonNode traffic(String service) {
    return get("/v1/services/" + service + "/traffic").expect(200).json();
  }

  public JsonNode canary(String service) {
    return get("/v1/services/" + service + "/canary").expect(200).json();
  }

  /** Waits for a state and a stable version, as in "RUNNING v1". */
  public JsonNode awaitCanary(String service, String wanted) {
    eventually(
        () -> {
          JsonNode canary = canary(service);
          assertThat(canary.path("state").asString() + " " + canary.path("stable").asString())
              .as(canary.path("reason").asString())
              .isEqualTo(wanted);
        });
    return canary(service);
  }

  /** The ids of a service's instances that are kept, routable or not. */
  public List<String> kept(String service) {
    return get("/v1/services/" + service + "/instances?status=any")
        .expect(200)
        .json()
        .path("instances")
        .valueStream()
        .filter(each -> each.path("kept").asBoolean())
        .map(each -> each.path("id").asString())
        .toList();
  }

  public List<JsonNode> events(String query) {
    return get("/v1/events?" + query).expect(200).json().path("events").valueStream().toList();
  }

  public List<JsonNode> events(String query, String kind) {
    return events(query).stream()
        .filter(each -> each.path("kind").asString().equals(kind))
        .toList();
  }

  /** Events as their kind and any actor, oldest first. */
  public List<String> story(String query) {
    return Lists.reverse(events(query)).stream()
        .map(each -> (each.path("kind").asString() + " " + each.path("actor").asString("")).strip())
        .toList();
  }

  /** Takes a name with any parameters, and JSON's fields with single quotes. */
  public Reply maintain(String name, String fields) {
    return put("/v1/maintenance/" + name, "{" + fields.replace('\'', '"') + "}");
  }

  public boolean isStale() {
    return lookup("any").path("stale").asBoolean();
  }

  /** Returns once every gateway has all changes made so far. */
  public void settle() {
    delete(path("nothing", "nobody") + "?wait=50s").expect(200);
  }
}
