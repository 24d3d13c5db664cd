package dev.rollcall.system.deploy;

import static dev.rollcall.system.rig.Waits.eventually;
import static dev.rollcall.system.rig.Waits.throughout;
import static java.time.Duration.ofMillis;
import static org.assertj.core.api.Assertions.assertThat;

import dev.rollcall.system.rig.Api;
import dev.rollcall.system.rig.Backend;
import dev.rollcall.system.rig.Stack;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.availability.AvailabilityChangeEvent;
import org.springframework.boot.availability.ReadinessState;
import org.springframework.cloud.client.discovery.DiscoveryClient;
import org.springframework.cloud.client.loadbalancer.reactive.ReactorLoadBalancerExchangeFilterFunction;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.http.client.ReactorResourceFactory;
import org.springframework.web.reactive.function.client.WebClient;

class StarterTest {
  private static final List<String> listedDuringStartup = new CopyOnWriteArrayList<>();

  private final Api api = Stack.shared().api;

  @EnableAutoConfiguration
  static class Application {
    /** Closing the context would otherwise end the event loops that the other tests share. */
    @Bean
    ReactorResourceFactory ownEventLoops() {
      ReactorResourceFactory resources = new ReactorResourceFactory();
      resources.setUseGlobalResources(false);
      return resources;
    }

    @Bean
    ApplicationRunner slowStart() {
      return arguments ->
          throughout(
              ofMillis(500),
              () -> listedDuringStartup.addAll(Stack.shared().api.ids("started", "status=any")));
    }
  }

  @Test
  void registersItsRealPortOnceReadyFollowsReadinessAndResolvesLbUrls() {
    try (Backend other = new Backend("other");
        ConfigurableApplicationContext context =
            SpringApplication.run(
                Application.class,
                "--spring.application.name=Started",
                "--server.port=0",
                "--server.address=127.0.0.1",
                "--spring.main.banner-mode=off",
                "--logging.level.root=error",
                "--rollcall.url=" + api.url(),
                "--rollcall.instance.zone=east")) {
      String port = context.getEnvironment().getProperty("local.server.port");
      eventually(
          () -> assertThat(api.ids("started", "zone=east")).containsExactly("127.0.0.1:" + port));
      assertThat(listedDuringStartup).isEmpty();

      AvailabilityChangeEvent.publish(context, ReadinessState.REFUSING_TRAFFIC);
      eventually(() -> assertThat(api.ids("started")).isEmpty());
      AvailabilityChangeEvent.publish(context, ReadinessState.ACCEPTING_TRAFFIC);
      eventually(
          () ->
              assertThat(context.getBean(DiscoveryClient.class).getInstances("started"))
                  .hasSize(1));

      api.register("called", other);
      WebClient balanced =
          WebClient.builder()
              .filter(context.getBean(ReactorLoadBalancerExchangeFilterFunction.class))
              .build();
      assertThat(balanced.get().uri("lb://called/").retrieve().bodyToMono(String.class).block())
          .contains("\"other\"");
      assertThat(context.getEnvironment().getProperty("spring.cloud.loadbalancer.cache.enabled"))
          .isEqualTo("false");
    }
    assertThat(api.ids("started", "status=any")).isEmpty();
  }
}
