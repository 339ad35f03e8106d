<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.sketchbook</groupId>
    <artifactId>sketchbook-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>sketchbook-spark</artifactId>
  <description>Builds and queries sketches on Apache Spark.</description>

  <properties>
    <spark.version>4.3.0</spark.version>
    <test.quickPhase>none</test.quickPhase>
    <test.slowTags>!no-tag</test.slowTags>
    <!-- What spark-submit would give the driver. -->
    <spark.options>
      ${test.opens}
      --add-opens=java.base/java.lang=ALL-UNNAMED
      --add-opens=java.base/java.lang.invoke=ALL-UNNAMED
      --add-opens=java.base/java.nio=ALL-UNNAMED
      --add-opens=java.base/java.util=ALL-UNNAMED
      --add-opens=java.base/sun.util.calendar=ALL-UNNAMED
      -XX:+IgnoreUnrecognizedVMOptions
      --sun-misc-unsafe-memory-access=allow
      --enable-native-access=ALL-UNNAMED
    </spark.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.sketchbook</groupId>
      <artifactId>sketchbook-sketches</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>${spark.version}</version>
      <scope>provided</scope>
    </dependency>
    <!-- Spark's own, in place of the one that Chronicle would bring. -->
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
      <version>2.0.17</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>1.5.1</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>io.sketchbook.spark</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <!-- Spark's jars share packages, so they cannot be modules. -->
          <legacyMode>true</legacyMode>
          <!-- The other public classes are public only for Spark's sake. -->
          <sourceFileIncludes>**/SparkSketches.java,**/package-info.java</sourceFileIncludes>
          <doclint>all</doclint>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- Short jobs end before the optimizing compiler would pay. -->
          <argLine>${spark.options} ${test.quickStart} -Xmx1g -XX:TieredStopAtLevel=1</argLine>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
            <SPARK_HOME>${project.build.directory}/spark-home</SPARK_HOME>
            <SPARK_SCALA_VERSION>2.13</SPARK_SCALA_VERSION>
          </environmentVariables>
        </configuration>
      </plugin>
      <!-- One jar for spark-submit. -->
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <outputFile>${project.build.directory}/sketchbook-spark.jar</outputFile>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                  </excludes>
                </filter>
              </filters>
              <transformers>
                <transformer implementation="org.apache.maven.plugins.shade.resource.ManifestResourceTransformer">
                  <manifestEntries>
                    <Multi-Release>true</Multi-Release>
                  </manifestEntries>
                </transformer>
              </transformers>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <!-- The compiler's doclint selects whole packages, so Javadoc checks this module's one API class. -->
    <profile>
      <id>lint</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-javadoc-plugin</artifactId>
            <executions>
              <execution>
                <id>doclint</id>
                <phase>process-classes</phase>
                <goals>
                  <goal>javadoc-no-fork</goal>
                </goals>
                <configuration>
                  <failOnWarnings>true</failOnWarnings>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- For .ci/spark-check: tests the jar that users submit, in place of the compiled classes. -->
    <profile>
      <id>spark-jar</id>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-surefire-plugin</artifactId>
            <configuration>
              <classesDirectory>${project.build.directory}/sketchbook-spark.jar</classesDirectory>
              <classpathDependencyExcludes>io.sketchbook:*,com.dynatrace.hash4j:*,org.agrona:*,net.openhft:*</classpathDependencyExcludes>
            </configuration>
            <executions>
              <execution>
                <id>slow-tests</id>
                <configuration>
                  <!-- The script names its tests, which would otherwise run whatever their tags. -->
                  <groups>smoke</groups>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
    <!-- Prints the figures of docs/spark.md. -->
    <profile>
      <id>spark-figures</id>
      <properties>
        <figures>speed 50000000 caps 50000000 error 50000000 error 500000000</figures>
      </properties>
      <build>
        <plugins>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>exec-maven-plugin</artifactId>
            <version>3.6.4</version>
            <executions>
              <execution>
                <phase>test-compile</phase>
                <goals>
                  <goal>exec</goal>
                </goals>
                <configuration>
                  <executable>${java.home}/bin/java</executable>
                  <classpathScope>test</classpathScope>
                  <commandlineArgs>${spark.options} -Xmx2g -cp %classpath io.sketchbook.spark.Figures ${figures}</commandlineArgs>
                  <environmentVariables>
                    <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
                  </environmentVariables>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
