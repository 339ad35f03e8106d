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
    <module.name>io.sketchbook.offheap</module.name>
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
                  <compileSourceRoots>
                    <root>${project.basedir}/src/main/java22</root>
                  </compileSourceRoots>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>org.codehaus.mojo</groupId>
            <artifactId>build-helper-maven-plugin</artifactId>
            <executions>
              <!-- For the sources jar, and too late for the compilation for Java 17. -->
              <execution>
                <id>foreign</id>
                <phase>verify</phase>
                <goals>
                  <goal>add-source</goal>
                </goals>
                <configuration>
                  <sources>
                    <source>src/main/java22</source>
                  </sources>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
