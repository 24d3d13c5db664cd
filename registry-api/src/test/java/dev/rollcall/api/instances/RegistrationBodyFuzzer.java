package dev.rollcall.api.instances;

import dev.rollcall.api.http.Bodies;
import dev.rollcall.api.lookup.InstanceView;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.InvalidInputException;
import dev.rollcall.core.catalog.Registration;
import dev.rollcall.core.catalog.Service;
import java.time.Instant;
import java.util.List;

/** A target for scripts/fuzz: a native registration is refused with a cause, or can be listed. */
public final class RegistrationBodyFuzzer {

  private RegistrationBodyFuzzer() {}

  public static void fuzzerTestOneInput(byte[] body) {
    Registration registration;
    try {
      registration = RegistrationBody.read(body).withAddress("10.0.0.1");
    } catch (InvalidInputException refusal) {
      return;
    }
    Instance instance = Instance.of(new InstanceKey("pay", "a"), registration, Instant.EPOCH);
    Bodies.JSON.writeValueAsBytes(InstanceView.of(new Service("pay", List.of(instance)), instance));
  }
}
