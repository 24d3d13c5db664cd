package dev.rollcall.controller.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.controller.nginx.Exposure;
import dev.rollcall.controller.nginx.GatewaySettings;
import dev.rollcall.controller.nginx.NginxRenderer;
import dev.rollcall.controller.platform.ConfigFile;
import dev.rollcall.core.catalog.Instances;
import dev.rollcall.core.catalog.Services;
import dev.rollcall.core.routes.RouteTable;
import dev.rollcall.core.teams.Teams;
import io.fabric8.kubernetes.api.model.ConfigMap;
import java.util.Base64;
import java.util.Optional;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConfigMapContentTest {
  private static final ConfigMap EMPTY = new ConfigMap();

  @Test
  void fiftyThousandInstancesFitWithoutCommentsAndReadBackWhole() {
    Random random = new Random(1);
    Services services =
        Services.of(
            IntStream.range(0, 50_000)
                .mapToObj(
                    n ->
                        Instances.at(
                            "service-" + n % 5000,
                            "id-" + random.nextLong(),
                            "10.%d.%d.%d"
                                .formatted(
                                    random.nextInt(256), random.nextInt(256), random.nextInt(256)),
                            1 + random.nextInt(65_535)))
                .toList());
    String body =
        new NginxRenderer(
                Exposure.ofDefaultPool(new GatewaySettings("localhost", true, false, true, true)),
                Teams.NONE)
            .render(services, RouteTable.EMPTY, Optional.empty())
            .text(1);
    ConfigFile file = new ConfigFile(7, "epoch", ConfigMapContent.fit(body));

    ConfigMap stored = ConfigMapContent.holding(file, EMPTY);

    assertThat(file.body().contains("# id-")).isFalse();
    assertThat(stored.getData()).isEmpty();
    assertThat(ConfigMapContent.read(stored).equals(file)).isTrue();
  }

  @Test
  void aFileThatCannotFitIsRefusedWithItsSize() {
    byte[] noise = new byte[1_200_000];
    new Random(1).nextBytes(noise);
    ConfigFile file = new ConfigFile(7, "epoch", Base64.getEncoder().encodeToString(noise));

    assertThatThrownBy(() -> ConfigMapContent.holding(file, EMPTY))
        .hasMessageContaining("bytes after gzip");
  }
}
