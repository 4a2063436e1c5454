<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <groupId>dev.bergwatch</groupId>
  <artifactId>catalog-servers</artifactId>
  <version>0</version>
  <packaging>pom</packaging>
  <description>Fetches the libraries of the catalog servers beside this file.</description>

  <build>
    <defaultGoal>dependency:copy-dependencies</defaultGoal>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <version>3.8.1</version>
        <configuration>
          <outputDirectory>${to}</outputDirectory>
          <includeScope>runtime</includeScope>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>hive</id>
      <dependencies>
        <dependency>
          <groupId>org.apache.hive</groupId>
          <artifactId>hive-standalone-metastore</artifactId>
          <version>3.1.3</version>
          <exclusions>
            <exclusion><groupId>org.apache.hadoop</groupId><artifactId>*</artifactId></exclusion>
            <exclusion><groupId>org.apache.orc</groupId><artifactId>*</artifactId></exclusion>
            <exclusion><groupId>org.apache.logging.log4j</groupId><artifactId>*</artifactId></exclusion>
            <exclusion><groupId>sqlline</groupId><artifactId>*</artifactId></exclusion>
          </exclusions>
        </dependency>
        <dependency>
          <groupId>org.apache.hadoop</groupId>
          <artifactId>hadoop-client-api</artifactId>
          <version>3.4.3</version>
        </dependency>
        <dependency>
          <groupId>org.apache.hadoop</groupId>
          <artifactId>hadoop-client-runtime</artifactId>
          <version>3.4.3</version>
        </dependency>
      </dependencies>
    </profile>
    <profile>
      <id>nessie</id>
      <dependencies>
        <dependency>
          <groupId>org.projectnessie.nessie</groupId>
          <artifactId>nessie-jaxrs-testextension</artifactId>
          <version>0.107.5</version>
        </dependency>
        <dependency>
          <groupId>org.projectnessie.nessie</groupId>
          <artifactId>nessie-versioned-storage-inmemory</artifactId>
          <version>0.107.5</version>
        </dependency>
      </dependencies>
    </profile>
  </profiles>
</project>
