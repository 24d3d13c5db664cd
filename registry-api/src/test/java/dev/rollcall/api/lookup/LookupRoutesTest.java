package dev.rollcall.api.lookup;

import dev.rollcall.api.http.Requests;
import dev.rollcall.core.catalog.MemoryCatalog;
import org.junit.jupiter.api.Test;

class LookupRoutesTest {

  @Test
  void theListOfServicesIsMadeOffTheEventLoop() {
    Requests.assertAnsweredOffTheEventLoop(
        new LookupRoutes(new MemoryCatalog(), new InstanceLists()), "/v1/services");
  }
}
