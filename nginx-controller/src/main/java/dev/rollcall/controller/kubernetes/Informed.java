package dev.rollcall.controller.kubernetes;

import io.fabric8.kubernetes.client.dsl.Informable;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import io.fabric8.kubernetes.client.informers.SharedIndexInformer;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A watched list of objects. It starts on first use, and again if it has failed for good. */
public final class Informed<T> implements AutoCloseable {
  private final Supplier<SharedIndexInformer<T>> starter;
  private @Nullable SharedIndexInformer<T> informer;

  public Informed(Informable<T> objects, Runnable onChange) {
    this.starter =
        () ->
            objects.inform(
                new ResourceEventHandler<>() {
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
                });
  }

  /** Throws if the objects have never been listed. */
  public synchronized List<T> list() {
    if (informer == null || !informer.isRunning()) {
      informer = starter.get();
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
}
