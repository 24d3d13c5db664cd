package dev.rollcall.core.manifest;

import dev.rollcall.core.catalog.InstanceKey;
import dev.rollcall.core.catalog.Registration;
import org.jspecify.annotations.Nullable;

/**
 * An instance that a source wants in the catalog.
 *
 * @param object what declares it, as in {@link Owner}
 * @param registration with no address yet; null if the object has a fault, so that the last valid
 *     one stays
 * @param ready if false, it is listed only to hold on to its override or its last valid values
 * @param template as in {@link Owner}
 */
public record Declared(
    InstanceKey key,
    String object,
    String uid,
    @Nullable Registration registration,
    boolean ready,
    @Nullable String template) {
  public String explainRefusal(String why) {
    return key + " of the " + object + " is refused: " + why;
  }
}
