package dev.rollcall.examples.policy;

import dev.rollcall.client.Registration;
import dev.rollcall.spring.SelfRegistration;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.http.server.reactive.ServerHttpRequest;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Answers every request with the id of the instance that served it. */
@SpringBootApplication
@RestController
public class PolicyService {
  record Answer(String instance, String path) {}

  private final SelfRegistration self;

  PolicyService(SelfRegistration self) {
    this.self = self;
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
  Answer answer(ServerHttpRequest request) {
    return new Answer(
        self.registration().map(Registration::id).orElse("starting"), request.getPath().value());
  }
}
