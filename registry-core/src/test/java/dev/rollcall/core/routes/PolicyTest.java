package dev.rollcall.core.routes;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Service;
import dev.rollcall.core.catalog.Status;
import dev.rollcall.core.catalog.Traits;
import dev.rollcall.core.input.Fields;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.json.JsonMapper;

class PolicyTest {

  private static final Policy POLICY =
      PolicyParser.parse(
          Fields.of(
              "spec",
              JsonMapper.shared()
                  .readTree(
                      """
                      {"split": [{"version": "v1", "percent": 100}, {"version": "off", "percent": 0}],
                       "pins": [{"header": "Try", "equals": "1", "version": "pinned"}]}
                      """)));

  @ParameterizedTest
  @CsvSource({"V1 v3 off pinned, V1, ''", "v3 v4 OFF pinned, v3 v4, v3 v4", "off pinned, '', ''"})
  void versionsThatNothingNamesTakeTheTrafficOnlyIfNoneWithAShareCan(
      String registered, String targets, String standIns) {
    Service service =
        new Service(
            "pay",
            Stream.of(registered.split(" "))
                .map(
                    version ->
                        Instances.of(
                            "pay",
                            version,
                            Instances.at("pay", version).endpoint(),
                            Status.UP,
                            new Traits(1, null, version, Map.of())))
                .toList());

    assertThat(POLICY.targets(service).stream().map(each -> each.key().id()).collect(joining(" ")))
        .isEqualTo(targets);
    assertThat(String.join(" ", POLICY.standIns(service))).isEqualTo(standIns);
  }
}
