package dev.rollcall.api.instances;

import dev.rollcall.api.http.Bodies;
import dev.rollcall.core.catalog.Registration;
import dev.rollcall.core.input.Fields;
import dev.rollcall.core.input.RegistrationFields;
import java.util.List;

/** Reads the body of a registration. */
final class RegistrationBody {
  private static final List<String> ANSWER_ONLY =
      List.of(
          "id",
          "address",
          "source",
          "owner",
          "maintenance",
          "healthFailure",
          "ejection",
          "canary",
          "override",
          "health",
          "kept",
          "keptFor",
          "keptUntil",
          "lastHeartbeat",
          "routable",
          "reasons",
          "stale");

  private RegistrationBody() {}

  /** The result has no address yet. */
  static Registration read(byte[] body) {
    return RegistrationFields.read(
        Fields.of("body", Bodies.parseJson(body)).allowOnly(RegistrationFields.NAMES, ANSWER_ONLY));
  }
}
