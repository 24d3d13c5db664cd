package dev.rollcall.peers.app;

import java.util.Map;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Profile;
import org.springframework.core.env.Environment;
import org.springframework.web.reactive.function.server.RequestPredicates;
import org.springframework.web.reactive.function.server.RouterFunction;
import org.springframework.web.reactive.function.server.RouterFunctions;
import org.springframework.web.reactive.function.server.ServerResponse;

/** A service that answers with its port, or with the profile "gateway", a Spring Cloud Gateway. */
@SpringBootApplication
public class EurekaApp {
  public static void main(String[] args) {
    SpringApplication.run(EurekaApp.class, args);
  }

  @Bean
  @Profile("!gateway")
  RouterFunction<ServerResponse> answers(Environment environment) {
    return RouterFunctions.route(
        RequestPredicates.all(),
        request ->
            ServerResponse.ok()
                .bodyValue(
                    Map.of(
                        "instance",
                        environment.getRequiredProperty("local.server.port"),
                        "path",
                        request.path())));
  }
}
