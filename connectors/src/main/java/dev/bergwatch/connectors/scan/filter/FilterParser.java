package dev.bergwatch.connectors.scan.filter;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expression.Operation;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Parses a SQL condition over one table's columns into an Iceberg expression. */
public final class FilterParser {
  /** Parser and evaluators both recurse, so the size of the tree is bounded. */
  private static final int MAX_TERMS = 500;

  private static final String GRAMMAR =
      "Use column = value (or <>, <, <=, >, >=), IN (...), BETWEEN, LIKE 'prefix%' and IS [NOT]"
          + " NULL, joined by AND, OR and NOT.";
  private static final Map<String, Operation> COMPARISONS =
      Map.of(
          "=", Operation.EQ,
          "==", Operation.EQ,
          "<>", Operation.NOT_EQ,
          "!=", Operation.NOT_EQ,
          "<", Operation.LT,
          "<=", Operation.LT_EQ,
          ">", Operation.GT,
          ">=", Operation.GT_EQ);
  private static final List<String> LITERAL_PREFIXES =
      List.of("date", "time", "timestamp", "timestamptz", "x");

  private final Schema schema;
  private final List<Token> tokens;
  private int next;
  private int terms;

  private record Column(String name, Type type) {}

  private FilterParser(String filter, Schema schema) {
    this.schema = schema;
    this.tokens = Token.split(filter);
  }

  /**
   * The result is unbound, with names spelled as the schema has them.
   *
   * @throws BadFilterException if the text is no condition on this schema
   */
  public static Expression parse(String filter, Schema schema) {
    FilterParser parser = new FilterParser(filter, schema);
    Expression expression = parser.disjunction();
    if (parser.peek().kind() != Token.Kind.END) {
      throw parser.expected("AND, OR or the end");
    }
    return expression;
  }

  private Expression disjunction() {
    Expression left = conjunction();
    while (accept("or")) {
      left = Expressions.or(left, conjunction());
    }
    return left;
  }

  private Expression conjunction() {
    Expression left = term();
    while (accept("and")) {
      left = Expressions.and(left, term());
    }
    return left;
  }

  private Expression term() {
    if (++terms > MAX_TERMS) {
      throw new BadFilterException(
          "it has more than " + MAX_TERMS + " terms", "Use IN (...) for a list of values.");
    }
    if (accept("not")) {
      return Expressions.not(term());
    }
    if (accept("(")) {
      Expression inner = disjunction();
      expect(")");
      return inner;
    }
    return predicate(column());
  }

  private Expression predicate(Column column) {
    Operation comparison =
        peek().kind() == Token.Kind.SYMBOL ? COMPARISONS.get(peek().text()) : null;
    if (comparison != null) {
      next++;
      return Expressions.predicate(comparison, column.name(), value(column));
    }
    if (accept("is")) {
      Operation operation = accept("not") ? Operation.NOT_NULL : Operation.IS_NULL;
      expect("null");
      return Expressions.predicate(operation, column.name());
    }
    return accept("not") ? Expressions.not(membership(column)) : membership(column);
  }

  private Expression membership(Column column) {
    if (accept("in")) {
      expect("(");
      List<Object> values = new ArrayList<>();
      do {
        values.add(value(column));
      } while (accept(","));
      expect(")");
      return Expressions.in(column.name(), values);
    }
    if (accept("between")) {
      Expression lower = Expressions.greaterThanOrEqual(column.name(), value(column));
      expect("and");
      return Expressions.and(lower, Expressions.lessThanOrEqual(column.name(), value(column)));
    }
    if (accept("like")) {
      if (value(column) instanceof String pattern
          && column.type().typeId() == Type.TypeID.STRING
          && pattern.matches("[^%_]*%")) {
        return Expressions.startsWith(column.name(), pattern.substring(0, pattern.length() - 1));
      }
      throw new BadFilterException(
          "only a prefix of a string column can skip files", "Write LIKE 'prefix%', without _.");
    }
    throw expected("a comparison after " + column.name());
  }

  private Column column() {
    List<String> steps = new ArrayList<>();
    do {
      if (peek().kind() != Token.Kind.WORD && peek().kind() != Token.Kind.QUOTED_NAME) {
        throw expected("a column");
      }
      steps.add(tokens.get(next++).text());
    } while (accept("."));
    String name = String.join(".", steps);
    Types.NestedField field = name.isEmpty() ? null : find(name);
    // Fields inside lists and maps have no accessor, and Iceberg cannot filter on them.
    if (field == null || schema.accessorForField(field.fieldId()) == null) {
      throw new BadFilterException(
          "there is no column %s to filter on".formatted(name),
          schema.columns().stream()
              .map(Types.NestedField::name)
              .limit(30)
              .collect(Collectors.joining(", ", "Use one such as ", ".")));
    }
    return new Column(schema.findColumnName(field.fieldId()), field.type());
  }

  /** An exact name wins; otherwise case is ignored where that leaves one column. */
  private Types.@Nullable NestedField find(String name) {
    Types.NestedField exact = schema.findField(name);
    List<Integer> alike =
        schema.idToName().entrySet().stream()
            .filter(column -> column.getValue().equalsIgnoreCase(name))
            .map(Map.Entry::getKey)
            .toList();
    return exact == null && alike.size() == 1 ? schema.findField(alike.get(0)) : exact;
  }

  private Object value(Column column) {
    if (LITERAL_PREFIXES.stream().anyMatch(peek()::is)
        && tokens.get(next + 1).kind() == Token.Kind.STRING) {
      next++;
    }
    Token token = peek();
    if (token.is("null")) {
      throw new BadFilterException("nothing compares with NULL", "Write IS NULL or IS NOT NULL.");
    }
    boolean literal = token.kind() == Token.Kind.STRING || token.kind() == Token.Kind.NUMBER;
    if (!literal && !token.is("true") && !token.is("false")) {
      throw new BadFilterException(
          "expected a value but found " + token.describe(), "Put text and times in single quotes.");
    }
    next++;
    return Literals.of(token.text(), column.name(), column.type());
  }

  private Token peek() {
    return tokens.get(next);
  }

  private boolean accept(String text) {
    boolean found = peek().is(text);
    if (found) {
      next++;
    }
    return found;
  }

  private void expect(String text) {
    if (!accept(text)) {
      throw expected(text.toUpperCase(Locale.ROOT));
    }
  }

  private BadFilterException expected(String what) {
    return new BadFilterException(
        "expected %s but found %s".formatted(what, peek().describe()), GRAMMAR);
  }
}
