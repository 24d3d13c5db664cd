package dev.rollcall.controller.kubernetes;

import com.google.common.base.Stopwatch;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import io.fabric8.kubernetes.client.informers.cache.BasicItemStore;
import io.fabric8.kubernetes.client.informers.cache.Cache;
import java.time.Duration;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A watched list of objects. It starts on first use, and is listed anew from time to time, since a
 * watch that has gone silent or is refused looks like one with no news.
 */
public final class Informed<T extends HasMetadata> implements AutoCloseable {
  /** A list in pages needs little memory, and never comes from the API server's cache. */
  private static final long PAGE_SIZE = 250;

  private final Stopwatch age = Stopwatch.createUnstarted();
  private final Duration maxAge;
  private final Informable<T> objects;
  private final UnaryOperator<T> trim;
  private final Runnable onChange;
  private @Nullable SharedIndexInformer<T> informer;

  public Informed(Informable<T> objects, Duration maxAge, Runnable onChange) {
    this(objects, maxAge, object -> object, onChange);
  }

  /** Takes a function that gives the part of an object to hold in memory. */
  public Informed(
      Informable<T> objects, Duration maxAge, UnaryOperator<T> trim, Runnable onChange) {
    this.maxAge = maxAge;
    this.objects = objects;
    this.trim = trim;
    this.onChange = onChange;
  }

  /** Throws until the objects have all been listed. */
  public synchronized List<T> list() {
    if (informer == null || !informer.isRunning() || age.elapsed().compareTo(maxAge) > 0) {
      close();
      informer = start();
    }
    return informer.getStore().list();
  }

  @Override
  public synchronized void close() {
    if (informer != null) {
      informer.close();
      informer = null;
    }
  }

  private SharedIndexInformer<T> start() {
    age.reset().start();
    return objects
        .withLimit(PAGE_SIZE)
        .runnableInformer(0)
        .itemStore(
            new BasicItemStore<>(Cache::metaNamespaceKeyFunc) {
              @Override
              public @Nullable T put(String key, T object) {
                return super.put(key, trim.apply(object));
              }
            })
        .addEventHandler(
            new ResourceEventHandler<T>() {
              @Override
              public void onAdd(T added) {
                onChange.run();
              }

              @Override
              public void onUpdate(T before, T after) {
                onChange.run();
              }

              @Override
              public void onDelete(T deleted, boolean stateUnknown) {
                onChange.run();
              }
            })
        .run();
  }
}
