package dev.rollcall.core.catalog;

/** Names one instance. The service ignores letter case; the id does not. */
public record InstanceKey(String service, String id) {
  public InstanceKey {
    service = ServiceNames.normalize(service);
    id = id.strip();
    Limits.requireLabel("service", service);
    Limits.requireLabel("id", id);
  }

  @Override
  public String toString() {
    return service + "/" + id;
  }
}
