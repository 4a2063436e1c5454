package dev.bergwatch.model.digest;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AncestryTest {
  /** Few ids are searched, and many are hashed. */
  @ParameterizedTest
  @ValueSource(ints = {1, 30, 255, 256, 1024})
  void itAnswersAsAMapWould(int size) {
    Random random = new Random(size);
    List<Long> ids = random.longs(size + 1L).boxed().toList();
    Map<Long, Long> parents = new HashMap<>();
    // Parents may be gone, and may form a cycle.
    ids.subList(0, size)
        .forEach(
            id ->
                parents.put(
                    id,
                    random.nextInt(20) == 0
                        ? Ancestry.NO_PARENT
                        : ids.get(random.nextInt(size + 1))));
    Ancestry all = of(parents, id -> true);
    Ancestry even = of(parents, id -> id % 2 == 0).marking(ids, Ancestry.PUBLISHED);
    Ancestry marked = all.withMarksOf(even);

    for (long id : ids) {
      Set<Long> line = new LinkedHashSet<>();
      for (long at = id; at != Ancestry.NO_PARENT && line.add(at); ) {
        at = parents.getOrDefault(at, Ancestry.NO_PARENT);
      }
      assertThat(List.copyOf(all.lineOf(id))).isEqualTo(List.copyOf(line));
      assertThat(ids.stream().filter(all.lineOf(id)::contains).collect(Collectors.toSet()))
          .isEqualTo(line);
      assertThat(marked.marked(id, Ancestry.PUBLISHED))
          .isEqualTo(parents.containsKey(id) && id % 2 == 0);
    }
    assertThat(all.missingFrom(even).boxed().toList())
        .isEqualTo(parents.keySet().stream().filter(id -> id % 2 != 0).sorted().toList());
    assertThat(even.union(all)).isEqualTo(marked);
  }

  @Test
  void ofTwoNodesWithOneIdTheFirstCounts() {
    Ancestry.Node first = new Ancestry.Node(5, 1, Ancestry.REPORTED);

    assertThat(Ancestry.ofNodes(Stream.of(first, new Ancestry.Node(5, 2, (byte) 0))).nodes())
        .containsExactly(first);
  }

  private static Ancestry of(Map<Long, Long> parents, Predicate<Long> chosen) {
    return Ancestry.ofNodes(
        parents.keySet().stream()
            .filter(chosen)
            .map(id -> new Ancestry.Node(id, parents.get(id), (byte) 0)));
  }
}
