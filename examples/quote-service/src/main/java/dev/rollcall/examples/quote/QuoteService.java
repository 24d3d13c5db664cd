package dev.rollcall.examples.quote;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.cloud.client.loadbalancer.LoadBalanced;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpMethod;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.client.RestClient;

/** Passes every request on to an instance of policy-service. */
@SpringBootApplication
public class QuoteService {
  public static void main(String[] args) {
    SpringApplication.run(QuoteService.class, args);
  }

  @Bean
  @LoadBalanced
  RestClient.Builder balanced() {
    return RestClient.builder();
  }

  @RestController
  static class Quotes {
    private final RestClient policies;

    Quotes(@LoadBalanced RestClient.Builder balanced) {
      this.policies = balanced.baseUrl("lb://policy-service").build();
    }

    @RequestMapping(path = "/**", produces = MediaType.APPLICATION_JSON_VALUE)
    @Nullable String quote(HttpMethod method) {
      return policies.method(method).uri("/policies").retrieve().body(String.class);
    }
  }
}
