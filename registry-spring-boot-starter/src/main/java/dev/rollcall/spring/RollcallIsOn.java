package dev.rollcall.spring;

import java.util.List;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.env.Environment;
import org.springframework.core.type.AnnotatedTypeMetadata;

/** Holds when a URL is set, as text or as a list, and Rollcall is not turned off. */
final class RollcallIsOn implements Condition {
  static boolean in(Environment environment) {
    Binder binder = Binder.get(environment);
    return binder.bind("rollcall.enabled", Boolean.class).orElseGet(() -> true)
        && !binder
            .bind("rollcall.url", Bindable.listOf(String.class))
            .orElseGet(List::of)
            .isEmpty();
  }

  @Override
  public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
    return in(context.getEnvironment());
  }
}
