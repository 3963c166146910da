<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.cordon</groupId>
    <artifactId>cordon-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>queue-spring-starter</artifactId>
  <description>Auto-configuration for Spring Boot 3.5 and 4.</description>

  <!-- It is compiled against the older Boot. An application's BOM then picks the versions, so the tests are in
       integration-tests/spring, under each Boot's own BOM. -->
  <properties>
    <module.name>dev.cordon.spring</module.name>
    <boot-3.version>3.5.16</boot-3.version>
    <boot-4.version>4.2.0</boot-4.version>
    <jackson-3.version>3.1.8</jackson-3.version>
    <spring-security.version>6.5.11</spring-security.version>
    <!-- The oldest that is supported, which Spring Boot 3.5 brings. -->
    <flyway-api.version>11.7.2</flyway-api.version>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.cordon</groupId>
      <artifactId>queue-postgres</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-jdbc</artifactId>
      <version>${boot-3.version}</version>
    </dependency>
    <!-- So that spring.jackson.* means the same on a node without a web server as on one with. -->
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-json</artifactId>
      <version>${boot-3.version}</version>
    </dependency>

    <!-- The rest is used only where the application has it. -->
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-actuator</artifactId>
      <version>${boot-3.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-health</artifactId>
      <version>${boot-4.version}</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.springframework.security</groupId>
      <artifactId>spring-security-core</artifactId>
      <version>${spring-security.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>tools.jackson.core</groupId>
      <artifactId>jackson-databind</artifactId>
      <version>${jackson-3.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-test</artifactId>
      <version>${boot-3.version}</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.cordon</groupId>
      <artifactId>queue-testkit</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.cordon</groupId>
      <artifactId>queue-console</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>jakarta.servlet</groupId>
      <artifactId>jakarta.servlet-api</artifactId>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.flywaydb</groupId>
      <artifactId>flyway-core</artifactId>
      <version>${flyway-api.version}</version>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <!-- javac warns unless it can read the annotations on Spring's classes. -->
    <dependency>
      <groupId>com.google.code.findbugs</groupId>
      <artifactId>jsr305</artifactId>
      <version>3.0.2</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <parameters>true</parameters>
          <annotationProcessorPaths combine.children="append">
            <path>
              <groupId>org.springframework.boot</groupId>
              <artifactId>spring-boot-configuration-processor</artifactId>
              <version>${boot-3.version}</version>
            </path>
          </annotationProcessorPaths>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-enforcer-plugin</artifactId>
        <executions>
          <execution>
            <id>class-path</id>
            <goals>
              <goal>enforce</goal>
            </goals>
            <configuration>
              <rules>
                <bannedDependencies>
                  <message>The starter uses these where an application has them, and must not bring them.</message>
                  <excludes>
                    <exclude>dev.cordon:queue-console</exclude>
                    <exclude>dev.cordon:queue-testkit</exclude>
                    <exclude>jakarta.servlet:*</exclude>
                    <exclude>io.zonky.*:*</exclude>
                  </excludes>
                  <includes>
                    <include>*:*:*:*:provided</include>
                  </includes>
                </bannedDependencies>
              </rules>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
