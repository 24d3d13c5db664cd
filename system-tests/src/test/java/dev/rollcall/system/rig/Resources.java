package dev.rollcall.system.rig;

/** Rollcall's custom resources, each as one YAML document. */
public final class Resources {
  private Resources() {}

  public static String route(String name, String spec) {
    return document("ServiceRoute", name, spec);
  }

  public static String staticService(String name, String... instances) {
    return document("StaticService", name, "{instances: [" + String.join(", ", instances) + "]}");
  }

  private static String document(String kind, String name, String spec) {
    return "---\n{apiVersion: rollcall.dev/v1alpha1, kind: %s, metadata: {name: %s}, spec: %s}\n"
        .formatted(kind, name, spec);
  }
}
