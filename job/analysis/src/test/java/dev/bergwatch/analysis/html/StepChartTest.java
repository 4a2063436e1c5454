package dev.bergwatch.analysis.html;

import static org.assertj.core.api.Assertions.assertThat;

import dev.bergwatch.analysis.html.StepChart.Point;
import dev.bergwatch.analysis.html.StepChart.Unit;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StepChartTest {
  @Test
  void aSpikeNarrowerThanAPixelStillReachesTheTopOfItsChart() {
    List<Point> points =
        LongStream.range(0, 100_000)
            .mapToObj(time -> new Point(time, time == 50_050 ? 10L : 5L))
            .toList();

    assertThat(render(points, 100_000)).contains("H500V0V100").hasSizeLessThan(40_000);
  }

  @Test
  void theLineStopsWhileTheFigureIsNotKnown() {
    List<Point> points = List.of(new Point(0, 1L), new Point(3, null), new Point(6, 2L));

    assertThat(render(points, 10)).contains("d=\"M0 100V100H300\"", "d=\"M600 0V0H1000\"");
  }

  @ParameterizedTest
  @CsvSource({
    "COUNT, 1, 2",
    "COUNT, 10, 10",
    "COUNT, 267, 400",
    "COUNT, 999999999999999999, 1000000000000000000",
    "BYTES, 1500, 2048",
    "BYTES, 8912057139, 10737418240"
  })
  void theAxisEndsAtARoundNumber(Unit unit, long peak, long top) {
    assertThat(unit.ceiling(peak)).isEqualTo(top);
  }

  private static String render(List<Point> points, long toMs) {
    return new StepChart("Files", "", "append", Unit.COUNT, points)
        .render(new TimeScale(0, toMs))
        .toString();
  }
}
