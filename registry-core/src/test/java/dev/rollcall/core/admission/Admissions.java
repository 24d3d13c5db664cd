package dev.rollcall.core.admission;

import static java.time.Duration.ofSeconds;

import dev.rollcall.core.catalog.MemoryCatalog;
import java.util.List;

/** Admission for tests. */
public final class Admissions {

  private Admissions() {}

  public static Admission to(MemoryCatalog catalog) {
    return new Admission(
        catalog,
        catalog,
        new AdmissionSettings(List.of(), false, 100, ofSeconds(10)),
        () -> ReservedPorts.NONE);
  }
}
