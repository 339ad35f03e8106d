<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.sketchbook</groupId>
    <artifactId>sketchbook-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>sketchbook-offheap</artifactId>
  <description>A file as atomic 64-bit words: create, map, grow, lock, sync, unmap.</description>

  <properties>
    <!-- Nothing here is public API. -->
    <maven.javadoc.skip>true</maven.javadoc.skip>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.agrona</groupId>
      <artifactId>agrona</artifactId>
    </dependency>
  </dependencies>

  <profiles>
    <profile>
      <id>foreign</id>
      <activation>
        <jdk>[22,)</jdk>
      </activation>
      <build>
        <plugins>
          <plugin>
            <artifactId>maven-compiler-plugin</artifactId>
            <executions>
              <execution>
                <id>foreign</id>
                <goals>
                  <goal>compile</goal>
                </goals>
                <configuration>
                  <release>22</release>
                  <multiReleaseOutput>true</multiReleaseOutput>
                  <!-- It would take its own output for a changed dependency, and rebuild every time. -->
                  <useIncrementalCompilation>false</useIncrementalCompilation>
                  <compileSourceRoots>
                    <root>${project.basedir}/src/main/java22</root>
                  </compileSourceRoots>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <artifactId>maven-jar-plugin</artifactId>
            <configuration>
              <archive>
                <manifestEntries>
                  <Multi-Release>true</Multi-Release>
                </manifestEntries>
              </archive>
            </configuration>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>build-helper-maven-plugin</artifactId>
            <executions>
              <!-- For the sources jar, and too late to be copied into the main one. -->
              <execution>
                <id>foreign</id>
                <phase>verify</phase>
                <goals>
                  <goal>add-resource</goal>
                </goals>
                <configuration>
                  <resources>
                    <resource>
                      <directory>src/main/java22</directory>
                      <targetPath>META-INF/versions/22</targetPath>
                    </resource>
                  </resources>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
