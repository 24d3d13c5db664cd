<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rollcall</groupId>
    <artifactId>rollcall</artifactId>
    <version>0.3.0</version>
  </parent>

  <artifactId>registry-client</artifactId>
  <description>Registration and lookup for any Java program.</description>

  <dependencies>
    <!-- It goes into the jar under another package, so that applications need no JSON library. -->
    <dependency>
      <groupId>com.grack</groupId>
      <artifactId>nanojson</artifactId>
      <version>${nanojson.version}</version>
      <optional>true</optional>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <!-- A second build would otherwise start from the shaded jar. -->
          <forceCreation>true</forceCreation>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <!-- Spring Boot's parent defines this execution for applications. -->
          <execution>
            <id>default</id>
            <configuration combine.self="override">
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>com.grack:nanojson</include>
                </includes>
              </artifactSet>
              <filters>
                <filter>
                  <artifact>com.grack:nanojson</artifact>
                  <includes>
                    <include>com/grack/**</include>
                  </includes>
                </filter>
              </filters>
              <relocations>
                <relocation>
                  <pattern>com.grack.nanojson</pattern>
                  <shadedPattern>dev.rollcall.client.internal.nanojson</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
