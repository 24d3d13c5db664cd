package dev.rollcall.examples.policy;

import dev.rollcall.client.Registration;
import dev.rollcall.spring.SelfRegistration;
import java.time.Duration;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import reactor.core.publisher.Mono;

/** Answers every request with the id of the instance that served it. */
@SpringBootApplication
@EnableConfigurationProperties(PolicyService.Faults.class)
@RestController
public class PolicyService {
  record Answer(String instance, String path) {}

  /** For playing a bad version, which is ready all the same. */
  @ConfigurationProperties("demo")
  record Faults(@DefaultValue("200") int status, @DefaultValue("0") Duration delay) {}

  private final SelfRegistration self;
  private final Faults faults;

  PolicyService(SelfRegistration self, Faults faults) {
    this.self = self;
    this.faults = faults;
  }

  public static void main(String[] args) {
    SpringApplication.run(PolicyService.class, args);
  }

  /** For Kubernetes: a rollout may stop an old pod only once the new one is registered. */
  @GetMapping("/ready")
  ResponseEntity<Void> ready() {
    boolean registered = self.registration().filter(Registration::isRegistered).isPresent();
    return ResponseEntity.status(registered ? HttpStatus.OK : HttpStatus.SERVICE_UNAVAILABLE)
        .build();
  }

  @RequestMapping("/**")
  Mono<ResponseEntity<Answer>> answer(ServerHttpRequest request) {
    Answer answer =
        new Answer(
            self.registration().map(Registration::id).orElse("starting"),
            request.getPath().value());
    var response = Mono.just(ResponseEntity.status(faults.status()).body(answer));
    return faults.delay().isZero() ? response : response.delayElement(faults.delay());
  }
}
