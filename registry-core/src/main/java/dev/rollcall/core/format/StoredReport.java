package dev.rollcall.core.format;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.rollcall.core.gateway.GatewayReport;
import dev.rollcall.core.store.Revision;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** The gateway report as etcd holds it. It is a storage format: see docs/storage.md. */
record StoredReport(
    String epoch,
    long confirmed,
    long publishedGeneration,
    List<Gateway> gateways,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<String> services,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String problem,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Boolean honoursMaintenance,
    @JsonAnySetter @JsonAnyGetter Map<String, JsonNode> unknown) {

  record Gateway(
      String name,
      boolean reachable,
      long generation,
      long reached,
      @JsonAnySetter @JsonAnyGetter Map<String, JsonNode> unknown) {}

  static StoredReport of(GatewayReport report, @Nullable List<String> services) {
    return new StoredReport(
        report.confirmed().epoch(),
        report.confirmed().number(),
        report.publishedGeneration(),
        report.gateways().stream()
            .map(
                each ->
                    new Gateway(
                        each.name(), each.reachable(), each.generation(), each.reached(), Map.of()))
            .toList(),
        services,
        report.problem(),
        // Release 0.2.0 confirms no maintenance without it.
        true,
        Map.of());
  }

  StoredReport withUnknownsOf(StoredReport old) {
    Map<String, Map<String, JsonNode>> byGateway =
        old.gateways.stream().collect(toMap(Gateway::name, Gateway::unknown));
    return new StoredReport(
        epoch,
        confirmed,
        publishedGeneration,
        gateways.stream()
            .map(
                each ->
                    new Gateway(
                        each.name,
                        each.reachable,
                        each.generation,
                        each.reached,
                        byGateway.getOrDefault(each.name, Map.of())))
            .toList(),
        services,
        problem,
        honoursMaintenance,
        old.unknown);
  }

  GatewayReport toReport() {
    return new GatewayReport(
        publishedGeneration,
        new Revision(epoch, confirmed),
        gateways.stream()
            .map(
                each ->
                    new GatewayReport.Gateway(
                        each.name, each.reachable, each.generation, each.reached))
            .toList(),
        problem);
  }
}
