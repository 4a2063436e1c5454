package dev.bergwatch.sparkcheck;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/** The TPC-DS queries and tables, as Spark's own tests have them. */
final class Tpcds {
  private static final Path JAR = Path.of(System.getProperty("tpcds.jar"));

  private Tpcds() {}

  static Map<String, String> queries() throws IOException {
    Map<String, String> queries = new TreeMap<>();
    try (FileSystem jar = FileSystems.newFileSystem(JAR);
        Stream<Path> files = Files.list(jar.getPath("tpcds"))) {
      for (Path file : files.toList()) {
        queries.put(file.getFileName().toString().replace(".sql", ""), Files.readString(file));
      }
    }
    return queries;
  }

  @SuppressWarnings("unchecked")
  static Map<String, StructType> tables() throws IOException, ReflectiveOperationException {
    try (URLClassLoader jar =
        new URLClassLoader(new URL[] {JAR.toUri().toURL()}, Tpcds.class.getClassLoader())) {
      Object tables =
          jar.loadClass("org.apache.spark.sql.execution.benchmark.TPCDSSchemaHelper")
              .getMethod("getTableColumns")
              .invoke(null);
      return Map.copyOf(
          CollectionConverters.asJava((scala.collection.Map<String, StructType>) tables));
    }
  }
}
