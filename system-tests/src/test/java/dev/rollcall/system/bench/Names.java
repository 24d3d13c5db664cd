package dev.rollcall.system.bench;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** The names of a fleet's services. nginx takes longer to tell apart those that begin alike. */
record Names(String kind, List<String> all) {
  private static final List<String> SUBJECTS =
      words(
          "ads audit auth billing cart catalog chat crm delivery fraud geo identity inventory"
              + " ledger loyalty media notifications orders pay pricing reviews search stock tax"
              + " users");
  private static final List<String> PARTS =
      words(
          "admin archive batch core events export feed history import index internal limits"
              + " mobile partner public quotes reports rules sync web");
  private static final List<String> ROLES =
      words(
          "api app backend bff cache consumer edge engine frontend gateway job proxy publisher"
              + " reader scheduler service store ui worker writer");

  static Names alike(int count) {
    return new Names("alike", IntStream.range(0, count).mapToObj(n -> "service-" + n).toList());
  }

  /** At most 10,000. */
  static Names varied(int count) {
    List<String> all =
        new ArrayList<>(
            Lists.transform(
                Lists.cartesianProduct(SUBJECTS, PARTS, ROLES), name -> String.join("-", name)));
    Collections.shuffle(all, new Random(1));
    return new Names("varied", all.subList(0, count));
  }

  /** Begins each name with one of these, in turn. */
  Names dealtTo(List<String> prefixes) {
    return new Names(
        kind,
        IntStream.range(0, all.size())
            .mapToObj(n -> prefixes.get(n % prefixes.size()) + "-" + all.get(n))
            .toList());
  }

  /** The service of the instance with this number. */
  String of(long instance) {
    return all.get((int) (instance % all.size()));
  }

  private static List<String> words(String text) {
    return Splitter.on(' ').splitToList(text);
  }
}
