package dev.rollcall.spring;

import dev.rollcall.client.Rollcall;
import java.io.File;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Conditional;
import org.springframework.core.env.Environment;

/** Supplies a {@link Rollcall} client, and registers the application. */
@AutoConfiguration
@Conditional(RollcallIsOn.class)
@EnableConfigurationProperties(RollcallProperties.class)
public final class RollcallAutoConfiguration {
  RollcallAutoConfiguration() {}

  @Bean
  @ConditionalOnMissingBean
  Rollcall rollcall(RollcallProperties properties, ObjectProvider<SslBundles> bundles) {
    Rollcall.Builder builder = Rollcall.builder().drainTimeout(properties.drainTimeout());
    properties.url().forEach(builder::url);
    File tokenFile = properties.tokenFile();
    if (tokenFile != null) {
      builder.tokenFile(tokenFile.toPath());
    } else if (properties.token() != null) {
      builder.token(properties.token());
    }
    if (properties.sslBundle() != null) {
      builder.sslContext(bundles.getObject().getBundle(properties.sslBundle()).createSslContext());
    }
    return builder.build();
  }

  @Bean
  @ConditionalOnProperty(
      name = "rollcall.instance.register",
      havingValue = "true",
      matchIfMissing = true)
  SelfRegistration rollcallSelfRegistration(
      Rollcall rollcall, RollcallProperties properties, Environment environment) {
    return new SelfRegistration(
        rollcall, new SelfDescription(properties, environment), properties.drainTimeout());
  }

  @Bean
  @ConditionalOnProperty(
      name = "rollcall.instance.ready-after-registration",
      havingValue = "true",
      matchIfMissing = true)
  ApplicationListener<ApplicationReadyEvent> rollcallReadyAfterRegistration(
      ObjectProvider<SelfRegistration> self, RollcallProperties properties) {
    boolean throughOutages = properties.instance().readyAfterRegistration();
    // Spring Boot reports readiness only once this event's listeners have returned.
    return event -> self.ifAvailable(own -> own.awaitFirstRegistration(throughOutages));
  }
}
