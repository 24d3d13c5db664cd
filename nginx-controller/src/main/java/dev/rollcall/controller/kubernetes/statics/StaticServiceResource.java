package dev.rollcall.controller.kubernetes.statics;

import dev.rollcall.controller.kubernetes.resources.ResourceStatus;
import dev.rollcall.core.manifest.StaticService;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.generator.annotation.Default;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Version;

/** The custom resource. The schema in helm/rollcall/crds is generated from it. */
@Group("rollcall.dev")
@Version("v1alpha1")
@Kind(StaticService.KIND)
@AdditionalPrinterColumn(name = "Service", jsonPath = ".spec.service")
@AdditionalPrinterColumn(
    name = "Instances",
    jsonPath = ".status.instances",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
    name = "Routable",
    jsonPath = ".status.routable",
    type = AdditionalPrinterColumn.Type.INTEGER)
@AdditionalPrinterColumn(
    name = "Accepted",
    jsonPath = ".status.conditions[?(@.type==\"Accepted\")].status")
@AdditionalPrinterColumn(
    name = "Programmed",
    jsonPath = ".status.conditions[?(@.type==\"Programmed\")].status")
public final class StaticServiceResource extends CustomResource<StaticServiceSpec, ResourceStatus>
    implements Namespaced {
  @Override
  @Default(ResourceStatus.UNWATCHED)
  public ResourceStatus getStatus() {
    return super.getStatus();
  }
}
