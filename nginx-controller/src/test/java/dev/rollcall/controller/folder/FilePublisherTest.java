package dev.rollcall.controller.folder;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.rollcall.controller.platform.ConfigFile;
import dev.rollcall.controller.platform.Publisher;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FilePublisherTest {

  private static final ConfigFile LATE = new ConfigFile(1, "e", "late");

  @TempDir private Path folder;

  @Test
  void aControllerThatNoLongerLeadsWritesNothing() {
    Publisher.Slot slot = new FilePublisher(folder, () -> false).read();

    assertThatThrownBy(() -> slot.replace(LATE)).hasMessageContaining("taken over");
    assertThat(folder).isEmptyDirectory();
  }

  @Test
  void aLateWriteCannotReplaceAFileThatWasPublishedMeanwhile() {
    Publisher publisher = new FilePublisher(folder, () -> true);
    Publisher.Slot early = publisher.read();
    ConfigFile newer = new ConfigFile(2, "e", "newer");
    publisher.read().replace(newer);

    assertThatThrownBy(() -> early.replace(LATE)).hasMessageContaining("taken over");
    assertThat(publisher.read().file()).contains(newer);
  }
}
