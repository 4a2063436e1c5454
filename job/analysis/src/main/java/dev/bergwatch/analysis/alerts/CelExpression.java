package dev.bergwatch.analysis.alerts;

import com.fasterxml.jackson.databind.JsonNode;
import dev.cel.bundle.Cel;
import dev.cel.bundle.CelBuilder;
import dev.cel.bundle.CelFactory;
import dev.cel.checker.CelStandardDeclarations;
import dev.cel.checker.CelStandardDeclarations.StandardIdentifier;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelIssue;
import dev.cel.common.CelOptions;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.CelKind;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.common.values.NullValue;
import dev.cel.extensions.CelExtensions;
import dev.cel.parser.CelStandardMacro;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A compiled CEL expression over an event. */
final class CelExpression {
  /** Keeps a rule with nested loops from holding up the feed. */
  private static final int MAX_ITERATIONS = 100_000;

  private static final List<String> ENVELOPE = List.of("id", "source", "type", "subject", "time");
  private static final Cel CEL = environment();

  private final CelRuntime.Program program;
  private final CelKind resultKind;

  private CelExpression(CelRuntime.Program program, CelKind resultKind) {
    this.program = program;
    this.resultKind = resultKind;
  }

  /**
   * Compiles the text, or throws an {@link IllegalArgumentException} that says what is wrong where.
   */
  static CelExpression compile(String text) {
    try {
      CelAbstractSyntaxTree parsed = CEL.parse(text).getAst();
      CelKind result = CEL.check(parsed).getAst().getResultType().kind();
      // The checked tree would not do: for int(data.summary["total-records"]) the checker settles
      // on the first overload, int to int, where only the value can tell.
      return new CelExpression(CEL.createProgram(parsed), result);
    } catch (CelValidationException e) {
      CelIssue issue = e.getErrors().get(0);
      int line = issue.getSourceLocation().getLine();
      String where =
          (line > 1 ? "line " + line + ", " : "")
              + "character "
              + (issue.getSourceLocation().getColumn() + 1);
      throw new IllegalArgumentException(
          "%s, at %s of the expression"
              .formatted(issue.getMessage().replace(" (in container '')", ""), where),
          e);
    } catch (CelEvaluationException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** As {@link #compile}, for an expression that must be true or false. */
  static CelExpression condition(String text) {
    CelExpression expression = compile(text);
    if (expression.resultKind != CelKind.BOOL && expression.resultKind != CelKind.DYN) {
      throw new IllegalArgumentException(
          "the expression is not a condition: it must be true or false");
    }
    return expression;
  }

  /** What expressions see of an event: its JSON, and the names that save taking it apart. */
  static Map<String, Object> variables(JsonNode event, String catalog, String table) {
    Map<String, Object> variables = new HashMap<>();
    ENVELOPE.forEach(name -> variables.put(name, event.path(name).asText()));
    variables.put("catalog", catalog);
    variables.put("table", table);
    variables.put("data", value(event.path("data")));
    return variables;
  }

  /** The value, with null for CEL's null. */
  @Nullable Object evaluate(Map<String, Object> variables) throws CelEvaluationException {
    Object value = program.eval(variables);
    return value instanceof NullValue ? null : value;
  }

  private static Object value(JsonNode node) {
    if (node.isObject()) {
      Map<String, Object> map = new LinkedHashMap<>();
      node.properties().forEach(field -> map.put(field.getKey(), value(field.getValue())));
      return map;
    }
    if (node.isArray()) {
      return node.valueStream().map(CelExpression::value).toList();
    }
    if (node.isNumber()) {
      return node.isIntegralNumber() ? (Object) node.longValue() : (Object) node.doubleValue();
    }
    if (node.isBoolean()) {
      return node.booleanValue();
    }
    return node.isTextual() ? node.textValue() : NullValue.NULL_VALUE;
  }

  private static Cel environment() {
    CelBuilder builder =
        CelFactory.plannerCelBuilder()
            .setOptions(
                CelOptions.current()
                    .enableHeterogeneousNumericComparisons(true)
                    .comprehensionMaxIterations(MAX_ITERATIONS)
                    .build())
            // CEL reserves `type` for the type of types; here it is the event's, as in the JSON.

            .setStandardDeclarations(
                CelStandardDeclarations.newBuilder()
                    .excludeIdentifiers(StandardIdentifier.TYPE)
                    .build())
            .setStandardMacros(CelStandardMacro.STANDARD_MACROS)
            .addCompilerLibraries(CelExtensions.strings())
            .addRuntimeLibraries(CelExtensions.strings())
            .addVar("catalog", SimpleType.STRING)
            .addVar("table", SimpleType.STRING)
            .addVar("data", MapType.create(SimpleType.STRING, SimpleType.DYN));
    ENVELOPE.forEach(name -> builder.addVar(name, SimpleType.STRING));
    return builder.build();
  }
}
