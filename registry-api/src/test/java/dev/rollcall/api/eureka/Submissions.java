package dev.rollcall.api.eureka;

import dev.rollcall.api.http.Bodies;
import java.time.Instant;
import tools.jackson.databind.node.ObjectNode;

/** Eureka registrations for tests. */
public final class Submissions {

  private Submissions() {}

  /** The least that a client sends, and further fields with single quotes for double ones. */
  public static Submission of(String id, String... fields) {
    ObjectNode instance =
        Bodies.JSON
            .createObjectNode()
            .put("instanceId", id)
            .put("app", "PAY")
            .put("hostName", "10.0.0.1")
            .put("ipAddr", "10.0.0.1");
    instance.putObject("dataCenterInfo").put("name", "MyOwn");
    instance.setAll(
        (ObjectNode) Bodies.JSON.readTree("{" + String.join(",", fields).replace('\'', '"') + "}"));
    return new Submission(instance, Instant.EPOCH);
  }
}
