package dev.bergwatch.job.maintenance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.bergwatch.analysis.maintenance.MaintenanceState;
import dev.bergwatch.analysis.maintenance.MaintenanceStateFormat;
import dev.bergwatch.analysis.maintenance.SampleState;
import dev.bergwatch.connectors.state.StateCodec;
import java.io.IOException;
import java.util.Base64;
import org.apache.flink.core.memory.DataInputDeserializer;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.junit.jupiter.api.Test;

class LedgerSerializerTest {
  /** Written by the first release, and never to be regenerated. */
  private static final String VERSION_1 =
      "AQAAAN54nOPIScxOlShOzEkt1ssvSkktKmbiME82TGVSKDPXy00tSUxJLEnUyyrOz2tYsPrfzyQmi6TU"
          + "ovTyxJLkDL3cxMy8ktS8xLzkVL3i1JKSnFQWw9z/EPCTgYmDi4eJhYWv6PDK9Mz8PCaeZ3M3Ptm1hi0l"
          + "sZKBiYWNSSnINTzIM8Q13tfRz9PNNTgkmImBiU9AiIGBgUUFJufiGOIY7+bp4xqMwySWREM2JpEGBghg"
          + "gdLcUFd8UXCNCPAMco0P9nMMCPbwDwlmZGBJMmJi+AdV8J+RAQaYpGTkAO3FXFk=";

  /** Never to be regenerated either. */
  private static final String VERSION_2 =
      "AgAAALzLScxO/V+cmJNarAc2tfg/k3myYep/pjJzNJUNC1b/+5nElAQsDsoTS5Iz9EBhVAIsWfKS"
          + "U/WKU0tKclL/G+b+Z2Di4OJhYmEpOrwyHRjG/5mezd34ZNea/0CvAeVY2JgwsvV/JgYmPgEhBgYG"
          + "FsxS4D8OkxIN/7MxibCglwj/GRmSjIAG/vsPBYwMTFIycgD/////////+YAAAAAAAAAAAAAAAAAA"
          + "AAv/////////9AAAAAAAAAAAqR9ORg==";

  /** Nor this. */
  private static final String VERSION_3 =
      "AwAAASrLScxO/V+cmJNarAc2tfg/k3myYep/pjJzNJUNC1b/+5nElAQsDsoTS5Iz9EBhVAIsWfKS"
          + "U/WKU0tKclL/G+b+Z2Di4OJhYmEpOrwyHRjG/5mezd34ZNea/0CvAeVY2JgwsvV/JgYmPgEhBgYG"
          + "NsxS4D8OkxIN/7MxibAwoBcJ/xkZkoyAJv77DwWMDAzYbEw2/s/EpMXApMBkaP5fINjX0ccHaqGP"
          + "Y5C7K5Tt4urjGoLGCXIEFjj//X1c4oMDXJ3/Q7QijA5wDA6JDwIq9AOVS/9dHP3cfTz93OMhuoP/"
          + "q6hpOAN1KFT8Z5KSkQMA//////////mAAAAAAAAAAAAAAAAAAAAL//////////QAAAAAAAAAAAAA"
          + "AAAAAAAWQAQAAAAAAAChgHM+";

  /** Nor this. */
  private static final String VERSION_4 =
      "BAAAAVF1lD9LxEAQxfeGEEREDrESkRQiYhGIFqlDsgRhLx5J+pCExQPPHJjgv8ovItjK2dja+lXE"
          + "72Bzz4kXEHK61S477w3zYH7T/EKjzqe6tn9ca5BbOhp07fYqH57mi6+CCsbBTd6UE7vNqGGyVKW2"
          + "a900Uw3nEoLW1jfIMK7en885Y9Dn4+vH2wt4NP4zTFpZa5CgzeGWEMJcpQD+ccodmLRtiD4SMBDF"
          + "MTsu0J2BEH91LE9AdCTIIsfFMBl5SnUNlReHsrsHUsm094g9Bg7OVJAlY+ljKf21HntJmsVcGLVc"
          + "QuBFoTqNwmypTrB/cOizwrqF0W7lDJTI1LoDeSqVsXUPGjGseMBmwtmCUyE/r6pZA9rZ3fsG////"
          + "//////mAAAAAAAAAAAAAAAAAAAAL//////////QAAAAAAAAAAAAAAAAAAAAWQAQAAAAAAACjHL9l";

  private static final StateCodec<MaintenanceState> CODEC = MaintenanceStateFormat.CODEC;

  @Test
  void theFirstFormatStillOpens() throws IOException {

    assertThat(read(Base64.getDecoder().decode(VERSION_1)))
        .usingRecursiveComparison()
        .isEqualTo(SampleState.create());
  }

  @Test
  void theSecondFormatStillOpens() throws IOException {
    assertThat(read(Base64.getDecoder().decode(VERSION_2)))
        .usingRecursiveComparison()
        .isEqualTo(SampleState.create());
  }

  @Test
  void theThirdFormatStillOpens() throws IOException {
    assertThat(read(Base64.getDecoder().decode(VERSION_3)))
        .usingRecursiveComparison()
        .isEqualTo(SampleState.withSentRequest());
  }

  @Test
  void theFourthFormatStillOpens() throws IOException {
    assertThat(read(Base64.getDecoder().decode(VERSION_4)))
        .usingRecursiveComparison()
        .isEqualTo(SampleState.withOtherEngines());
  }

  @Test
  void whatIsWrittenIsReadBack() throws IOException {
    assertThat(read(bytes(SampleState.withOtherEngines())))
        .usingRecursiveComparison()
        .isEqualTo(SampleState.withOtherEngines());
  }

  @Test
  void aLaterFormatIsRefused() throws IOException {
    byte[] later = bytes(SampleState.create());
    later[0]++;

    assertThatThrownBy(() -> read(later)).hasMessageContaining("maintenance state has format 5");
  }

  private static byte[] bytes(MaintenanceState state) throws IOException {
    DataOutputSerializer out = new DataOutputSerializer(64);
    new LedgerSerializer().serialize(CODEC.encode(state), out);
    return out.getCopyOfBuffer();
  }

  private static MaintenanceState read(byte[] bytes) throws IOException {
    return CODEC.decode(
        CODEC.version(), new LedgerSerializer().deserialize(new DataInputDeserializer(bytes)));
  }
}
