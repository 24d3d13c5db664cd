package dev.rollcall.controller.nginx;

import dev.rollcall.core.catalog.Endpoint;
import dev.rollcall.core.catalog.Instance;
import dev.rollcall.core.catalog.Limits;
import dev.rollcall.core.catalog.Scheme;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;

class RenderedFilePropertiesTest {
  private static final String HOSTILE = "ab1;{}$\"'\\#/ ~*.-_é";

  @Property(tries = 60, seed = "20261225")
  void nginxAcceptsWhateverTheCatalogAccepts(@ForAll("catalogs") List<Instance> instances)
      throws Exception {
    RealNginx.assertAccepts(
        new NginxRenderer(new GatewaySettings("apps.example.com")).render(Services.of(instances)));
  }

  @Provide
  Arbitrary<List<Instance>> catalogs() {
    Arbitrary<String> text =
        Arbitraries.strings()
            .withChars(HOSTILE)
            .ofMinLength(1)
            .ofMaxLength(255)
            .filter(each -> !each.isBlank());
    Arbitrary<Endpoint> endpoints =
        Combinators.combine(
                Arbitraries.of(Scheme.class),
                text,
                Arbitraries.of("10.0.0.1", "10.0.0.2", "::1", "2001:db8::7").injectNull(0.1),
                Arbitraries.integers().between(-1, 65_536))
            .as(Endpoint::new);
    Arbitrary<Traits> traits =
        Combinators.combine(
                Arbitraries.integers().between(0, Limits.MAX_WEIGHT),
                    Arbitraries.oneOf(text, Arbitraries.just("east")),
                Arbitraries.oneOf(text, Arbitraries.of("v1", "v2")),
                    Arbitraries.maps(text, text).ofMaxSize(2))
            .as(Traits::new);
    return Combinators.combine(
            Arbitraries.oneOf(serviceNames(), serviceNames(), text),
            text,
            endpoints,
            Arbitraries.of(Status.UP, Status.UP, Status.UP, Status.DOWN),
            traits)
        .as(Instances::of)
        .list()
        .ofMaxSize(40);
  }

  private static Arbitrary<String> serviceNames() {
    return Arbitraries.oneOf(
        Arbitraries.of(
            "default",
            "include",
            "hostnames",
            "volatile",
            "none",
            "localhost",
            "PAY",
            "pay",
            "10.0.0.1",
            "unix"),
        Arbitraries.strings().withChars("ab1._-").ofMinLength(1).ofMaxLength(63));
  }
}
