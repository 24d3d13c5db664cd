package dev.rollcall.api.eureka;

import com.google.common.base.Ascii;
import dev.rollcall.api.drain.Caveat;
import dev.rollcall.core.catalog.Instance;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** The bridge changes nothing of what the old Eureka's own clients have registered there. */
@Component
final class ImportCaveat implements Caveat {

  @Override
  public Optional<String> about(List<Instance> drained) {
    List<String> imported =
        drained.stream().filter(Origin::isImported).map(each -> each.key().toString()).toList();
    return imported.isEmpty()
        ? Optional.empty()
        : Optional.of(
            "Not out of service in the old Eureka, whose clients go on calling: "
                + Ascii.truncate(String.join(", ", imported), 500, "...")
                + ". Set OUT_OF_SERVICE there too");
  }
}
