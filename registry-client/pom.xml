<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.rollcall</groupId>
    <artifactId>rollcall</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>registry-client</artifactId>
  <description>Registration and lookup for any Java program.</description>

  <dependencies>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
    </dependency>
  </dependencies>
</project>
