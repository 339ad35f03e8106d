<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.sketchbook</groupId>
    <artifactId>sketchbook-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>sketchbook-jmh</artifactId>
  <description>Benchmarks beside the peers, and jcstress tests.</description>

  <properties>
    <test.quickPhase>none</test.quickPhase>
    <test.slowTags>!no-tag</test.slowTags>
    <maven.javadoc.skip>true</maven.javadoc.skip>
    <maven.install.skip>true</maven.install.skip>
    <lint.javac>-Xlint:all,-processing</lint.javac>
    <jmh.version>1.37</jmh.version>
    <jcstress.version>0.16</jcstress.version>
    <!-- One JVM for each test, with C2 alone so that a short run reaches optimised code. -->
    <jcstress.options>-iters 1 -time 100 -sc false -pth false -af NONE -jvmArgs -XX:-TieredCompilation</jcstress.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.sketchbook</groupId>
      <artifactId>sketchbook-sketches</artifactId>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jmh</groupId>
      <artifactId>jmh-core</artifactId>
      <version>${jmh.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>org.hdrhistogram</groupId>
      <artifactId>HdrHistogram</artifactId>
      <version>2.2.2</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-nop</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.openjdk.jcstress</groupId>
      <artifactId>jcstress-core</artifactId>
      <version>${jcstress.version}</version>
      <scope>test</scope>
    </dependency>

    <!-- The peers. -->
    <dependency>
      <groupId>it.unimi.dsi</groupId>
      <artifactId>fastutil-core</artifactId>
      <version>8.5.18</version>
    </dependency>
    <dependency>
      <groupId>com.google.guava</groupId>
      <artifactId>guava</artifactId>
      <version>33.8.0-jre</version>
    </dependency>
    <dependency>
      <groupId>io.github.fastfilter</groupId>
      <artifactId>fastfilter</artifactId>
      <version>1.0.2</version>
    </dependency>
    <dependency>
      <groupId>org.apache.commons</groupId>
      <artifactId>commons-collections4</artifactId>
      <version>4.6.0</version>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sketch_2.13</artifactId>
      <version>4.3.0</version>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.openjdk.jmh</groupId>
              <artifactId>jmh-generator-annprocess</artifactId>
              <version>${jmh.version}</version>
            </path>
            <path>
              <groupId>org.openjdk.jcstress</groupId>
              <artifactId>jcstress-core</artifactId>
              <version>${jcstress.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- jcstress writes its results into the working directory. -->
          <workingDirectory>${project.build.directory}</workingDirectory>
          <redirectTestOutputToFile>true</redirectTestOutputToFile>
          <systemPropertyVariables>
            <jcstress.options>${jcstress.options}</jcstress.options>
            <jmh.ignoreLock>true</jmh.ignoreLock>
            <sketchbook.bench.directory>${project.build.directory}/test-benchmark</sketchbook.bench.directory>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- Every mix of interpreter and compilers that jcstress knows. -->
    <profile>
      <id>stress</id>
      <properties>
        <jcstress.options>-m quick</jcstress.options>
      </properties>
    </profile>
    <!-- Gathers the jars that bin/benchmark runs. -->
    <profile>
      <id>benchmark</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-dependency-plugin</artifactId>
            <version>3.11.0</version>
            <executions>
              <execution>
                <phase>package</phase>
                <goals>
                  <goal>copy-dependencies</goal>
                </goals>
                <configuration>
                  <includeScope>runtime</includeScope>
                  <outputDirectory>${project.build.directory}/lib</outputDirectory>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <profile>
      <id>datasketches</id>
      <activation>
        <jdk>[25,)</jdk>
      </activation>
      <dependencies>
        <dependency>
          <groupId>org.apache.datasketches</groupId>
          <artifactId>datasketches-java</artifactId>
          <version>9.1.0</version>
        </dependency>
      </dependencies>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>datasketches</id>
                <goals>
                  <goal>compile</goal>
                </goals>
                <configuration>
                  <release>25</release>
                  <compileSourceRoots>
                    <root>${project.basedir}/src/main/java25</root>
                  </compileSourceRoots>
                  <!-- Apart from JMH's generated sources, which this execution would call stale. -->
                  <generatedSourcesDirectory>${project.build.directory}/generated-sources/java25</generatedSourcesDirectory>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
