package dev.rollcall.system.dashboard;

import static dev.rollcall.system.rig.Waits.eventually;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import dev.rollcall.system.rig.Project;
import dev.rollcall.system.rig.Shell;
import dev.rollcall.system.rig.Stack;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MonitoringTest {
  private static final Pattern METRIC = Pattern.compile("rollcall_\\w+");

  @Test
  void promtoolAcceptsTheAlertRules() {
    assertThat(
            Shell.run(
                Project.program("promtool"),
                "check",
                "rules",
                "helm/rollcall/monitoring/alerts.yaml"))
        .contains("SUCCESS");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "helm/rollcall/monitoring/alerts.yaml",
        "helm/rollcall/monitoring/grafana.json",
        "docs/monitoring.md"
      })
  void onlyExportedMetricsAreUsed(String file) {
    Stack stack = Stack.shared();
    stack.gateway.fresh("/");
    stack.declare("monitored", "{service: monitored, canary: {}}");
    eventually(() -> stack.controller.metric("rollcall_gateway_requests_total"));
    eventually(() -> stack.controller.metric("rollcall_canary_state"));
    String exported =
        stack.registry.api().get("/actuator/prometheus").body()
            + stack.controller.api().get("/actuator/prometheus").body();

    // The shared stack has no peer, so SitesTest reads those two.
    assertThat(
            Sets.difference(
                names(Project.read(Project.ROOT.resolve(file))),
                Set.of("rollcall_peer_reachable", "rollcall_peer_serving")))
        .isNotEmpty()
        .isSubsetOf(names(exported));
  }

  private static Set<String> names(String text) {
    return METRIC.matcher(text).results().map(found -> found.group()).collect(toSet());
  }
}
