package dev.rollcall.system.rig;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;

/** Checks the route table in examples/routes, wherever it was loaded. */
public final class ShopRoutes {
  public static final Path FILE = Project.ROOT.resolve("examples/routes/shop.yaml");

  private ShopRoutes() {}

  /** client-service has an instance and sms-router-service has none, which tells them apart. */
  public static void assertServedAt(String gateway) {
    for (String path : List.of("/auth", "/auth/login", "/api/users", "/api/smsx")) {
      assertThat(Load.once(gateway + path).expect(200).json().path("path").asString())
          .isEqualTo(path);
    }
    Load.once(gateway + "/api/sms").expect(503);
    Load.once(gateway + "/api/sms/send").expect(503);
    Load.once(gateway + "/authors").expect(404);
  }
}
