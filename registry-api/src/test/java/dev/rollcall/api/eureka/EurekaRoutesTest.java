package dev.rollcall.api.eureka;

import dev.rollcall.api.http.Requests;
import dev.rollcall.core.admission.Admissions;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.ManualClock;
import dev.rollcall.core.catalog.MemoryCatalog;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class EurekaRoutesTest {

  private final MemoryCatalog catalog = new MemoryCatalog();
  private final ManualClock clock = new ManualClock();
  @AutoClose private final EurekaLists lists = new EurekaLists(catalog, clock);

  @ParameterizedTest
  @ValueSource(strings = {"/vips/pay", "/svips/pay", "/instances/a", "/apps", "/apps/delta"})
  void whatWalksTheWholeCatalogIsDoneOffTheEventLoop(String path) {
    catalog.put(Instances.at("pay", "a"));

    Requests.assertAnsweredOffTheEventLoop(
        new EurekaRoutes(catalog, catalog, Admissions.to(catalog), lists, clock), "/eureka" + path);
  }
}
