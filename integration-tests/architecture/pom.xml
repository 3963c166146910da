<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.cordon</groupId>
    <artifactId>cordon-parent</artifactId>
    <version>0.2.0</version>
    <relativePath>../..</relativePath>
  </parent>

  <artifactId>architecture-tests</artifactId>
  <description>Checks the dependencies between packages, and the compatibility of the API. It needs every module on its class path.</description>

  <properties>
    <jar.skipIfEmpty>true</jar.skipIfEmpty>
    <maven.install.skip>true</maven.install.skip>
    <maven.deploy.skip>true</maven.deploy.skip>
    <archunit.version>1.5.1</archunit.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.cordon</groupId>
      <artifactId>queue-console</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.cordon</groupId>
      <artifactId>queue-spring-starter</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.cordon</groupId>
      <artifactId>queue-testkit</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.cordon</groupId>
      <artifactId>queue-store-contract</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.tngtech.archunit</groupId>
      <artifactId>archunit</artifactId>
      <version>${archunit.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
