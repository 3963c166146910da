<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.cordon</groupId>
    <artifactId>cordon-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>migrations</artifactId>
  <description>The PostgreSQL schema, as numbered SQL files.</description>

  <properties>
    <module.name>dev.cordon.migrations</module.name>
  </properties>
</project>
