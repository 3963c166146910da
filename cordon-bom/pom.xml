<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <!-- It has no parent, since whoever imports it would also get every version that a parent manages. -->
  <groupId>dev.cordon</groupId>
  <artifactId>cordon-bom</artifactId>
  <version>0.2.0</version>
  <packaging>pom</packaging>

  <description>The versions of Cordon's modules, and of nothing else.</description>

  <licenses>
    <license>
      <name>Apache-2.0</name>
      <url>https://www.apache.org/licenses/LICENSE-2.0.txt</url>
    </license>
  </licenses>

  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>dev.cordon</groupId>
        <artifactId>queue-core</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.cordon</groupId>
        <artifactId>migrations</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.cordon</groupId>
        <artifactId>queue-postgres</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.cordon</groupId>
        <artifactId>queue-testkit</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.cordon</groupId>
        <artifactId>queue-store-contract</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.cordon</groupId>
        <artifactId>queue-console</artifactId>
        <version>${project.version}</version>
      </dependency>
      <dependency>
        <groupId>dev.cordon</groupId>
        <artifactId>queue-console</artifactId>
        <version>${project.version}</version>
        <classifier>cli</classifier>
      </dependency>
      <dependency>
        <groupId>dev.cordon</groupId>
        <artifactId>queue-spring-starter</artifactId>
        <version>${project.version}</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <build>
    <pluginManagement>
      <plugins>
        <plugin>
          <artifactId>maven-clean-plugin</artifactId>
          <version>3.5.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-deploy-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <plugin>
          <artifactId>maven-install-plugin</artifactId>
          <version>3.2.0</version>
        </plugin>
        <!-- "mvn spotless:apply" must find the plugin in every module. -->
        <plugin>
          <groupId>com.diffplug.spotless</groupId>
          <artifactId>spotless-maven-plugin</artifactId>
          <version>3.11.0</version>
        </plugin>
      </plugins>
    </pluginManagement>
  </build>
</project>
