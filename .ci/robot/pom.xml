<!-- Names the ROBOT release that the tests run; .ci/run has Maven copy it and its libraries. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>rama-obo</groupId>
  <artifactId>robot-for-tests</artifactId>
  <version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.obolibrary.robot</groupId>
      <artifactId>robot-command</artifactId>
      <version>1.9.8</version>
    </dependency>
  </dependencies>
</project>
