package dev.rollcall.core.catalog;

import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.pcollections.HashTreePMap;
import org.pcollections.PMap;

/** How many of some instances there are of each kind, and their weight. Immutable. */
record Census(PMap<Census.Kind, Census.Sum> sums) {
  static final Census NONE = new Census(HashTreePMap.empty());

  /** What decides whether a fit instance takes traffic beside others. */
  record Kind(Protocol protocol, Scheme scheme, TrialMark.@Nullable Kind trial) {
    static Kind of(Instance instance) {
      TrialMark mark = instance.trial();
      Endpoint endpoint = instance.endpoint();
      return new Kind(endpoint.protocol(), endpoint.scheme(), mark == null ? null : mark.kind());
    }
  }

  record Sum(int count, long weight) {
    static final Sum ZERO = new Sum(0, 0);

    Sum plus(Sum other) {
      return new Sum(count + other.count, weight + other.weight);
    }
  }

  Census plus(Instance instance) {
    return adding(Kind.of(instance), new Sum(1, instance.traits().weight()));
  }

  Census minus(Instance instance) {
    return adding(Kind.of(instance), new Sum(-1, -instance.traits().weight()));
  }

  Sum of(Predicate<Kind> wanted) {
    Sum sum = Sum.ZERO;
    for (Map.Entry<Kind, Sum> each : sums.entrySet()) {
      sum = wanted.test(each.getKey()) ? sum.plus(each.getValue()) : sum;
    }
    return sum;
  }

  private Census adding(Kind kind, Sum more) {
    return new Census(sums.plus(kind, sums.getOrDefault(kind, Sum.ZERO).plus(more)));
  }
}
