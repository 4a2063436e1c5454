package dev.bergwatch.analysis.alerts;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.bergwatch.analysis.settings.Section;
import dev.bergwatch.model.event.Alert;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CustomRulesTest extends LakeTest {
  @Test
  void aRuleSeesTheEventAndWordsItsMessage() {
    Watched watched =
        watch(
            """
        rules:
          - name: write-settings
            tables: ["lake.sales.*"]
            when: type == "bergwatch.property.changed" && data.key.startsWith("write.")
            severity: info
            message: "{{ table }}: {{ data.key.upperAscii() }} went from {{ data.old }} to {{ data.new }}"
          - name: elsewhere
            tables: ["lake.hr.*"]
            when: "true"
          - name: big
            when: type == "bergwatch.snapshot.published" && int(data.summary["added-data-files"]) > 2 && data.sequence_number > 0.5 && data.parent_snapshot_id != null
        """);
    orders.set("write.format.default", "orc\n\u001b[31m");
    orders.set("comment", "x");
    orders.append(3);
    orders.append(1);
    orders.append(3);
    assertThat(watched.poll())
        .extracting(Alert::rule, Alert::severity, Alert::message)
        .containsExactly(
            tuple(
                "write-settings",
                "info",
                "lake.sales.orders: WRITE.FORMAT.DEFAULT went from null to orc [31m"),
            tuple("big", "warning", "A bergwatch.snapshot.published event matched the rule"));
    assertThat(watched.ruleFailures).hasValue(0);
  }

  @Test
  void aRuleThatFailsIsCountedAndStopsNothing() {
    Watched watched =
        watch(
            """
        rules:
          - {name: broken, when: 'type == "bergwatch.property.changed" && data.nothing == 1'}
          - {name: not-a-verdict, when: 'has(data.key) ? data.key : dyn(false)'}
          - {name: badly-worded, when: has(data.key), message: "{{ data.nothing }} changed"}
        """);
    orders.set("gc.enabled", "false");
    assertThat(watched.poll())
        .extracting(Alert::message)
        .containsExactly("gc.enabled was set to false", "? changed");
    assertThat(watched.ruleFailures).hasValue(3);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      when: typ == "x"                     | undeclared reference to 'typ', at character 1
      when: data.key ==                    | at character 12
      when: subject                        | must be true or false
      when: type == "property.changed"     | Write bergwatch.property.changed
      when: type == "bergwatch.prop"       | no event has the type
      when: type == "bergwatch.file.added" | rules do not see
      message: "{{ dat.key }}"             | undeclared reference to 'dat'
      message: "{{ data.key"               | never closed
      severity: page                       | critical
      name: gap                            | already in use
      """)
  void aMistakeIsFoundAtStartWithItsLine(String line, String complaint) {
    String rest =
        Stream.of("name: mine", "when: 'true'")
            .filter(other -> !line.startsWith(other.substring(0, 5)))
            .collect(Collectors.joining("\n"));
    assertThatThrownBy(
            () ->
                Section.read(
                    "alerts:\n  rules:\n    - " + line + "\n" + rest.indent(6),
                    root -> AlertSettings.read(root.section("alerts"))))
        .hasMessageContaining(":3")
        .hasMessageContaining(complaint);
  }
}
