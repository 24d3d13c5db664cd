package dev.rollcall.controller.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import dev.rollcall.controller.nginx.Exposure;
import dev.rollcall.controller.nginx.GatewaySettings;
import dev.rollcall.controller.platform.LocalPools;
import dev.rollcall.controller.platform.PoolSettings;
import dev.rollcall.controller.platform.SiteSettings;
import java.util.List;
import java.util.Map;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

class FolderPoolsTest {

  private static final String PUBLIC = "public.upstreams=out;public.gateways=http://gateway:8001";

  @Test
  void settingsAreReadAsPeopleTypeThem() {
    assertThat(
            read(PUBLIC.replace("public", "Public") + ";Public.services= Shop , WEB-*,")
                .exposures())
        .extracting(Exposure::pool, each -> each.automatic().patterns())
        .containsExactly(
            Tuple.tuple("default", List.of("*")), Tuple.tuple("public", List.of("shop", "web-*")));
  }

  @ParameterizedTest
  @CsvSource({
    "public.services=a, public.upstreams must name a folder",
    "public.upstreams=./upstreams/, no other pool has",
    "public.upstreams=out, public.gateways must be URLs",
    PUBLIC + ";public.services=*-api, prefixes such as web-*",
    PUBLIC + ";public.domain=a b, public.domain must be a DNS name",
    "default.upstreams=out, cannot have a pool named default"
  })
  void aMistakeIsNamed(String settings, String cause) {
    assertThatThrownBy(() -> read(settings)).hasStackTraceContaining(cause);
  }

  private static LocalPools read(String settings) {
    Binder binder =
        new Binder(
            new MapConfigurationPropertySource(
                Splitter.on(';')
                    .withKeyValueSeparator('=')
                    .split("rollcall.pools." + settings.replace(";", ";rollcall.pools."))));
    return FolderPools.of(
        binder.bindOrCreate("rollcall.folder", FolderSettings.class),
        binder.bindOrCreate("rollcall.gateway", GatewaySettings.class),
        new SiteSettings(List.of(), Map.of(), ""),
        binder.bindOrCreate("rollcall", PoolSettings.class),
        () -> true);
  }
}
