/** The API of the queue, with the worker and the default codec. */
// The modules that it exports to are built later, and some libraries have no descriptor.
@SuppressWarnings({"module", "requires-automatic", "requires-transitive-automatic"})
module dev.cordon {
    requires transitive com.fasterxml.jackson.databind;
    requires transitive io.github.resilience4j.circuitbreaker;
    requires transitive java.net.http;
    requires transitive java.sql;
    requires transitive org.jspecify;
    requires com.fasterxml.jackson.datatype.jdk8;
    requires com.fasterxml.jackson.datatype.jsr310;
    requires io.github.resilience4j.core;
    requires java.management;
    requires jdk.management;
    requires org.slf4j;

    // Not transitive, or every program would need Micrometer to compile.
    requires static micrometer.commons;
    requires static micrometer.core;
    requires static micrometer.observation;

    exports dev.cordon;
    exports dev.cordon.micrometer;
    exports dev.cordon.sandbox;

    // For Monitor, which a program may implement. The rest of the package is internal.
    exports dev.cordon.spi;

    // Internal. Jdbi and Jackson call the accessors of the store's records by reflection.
    exports dev.cordon.admin to
            dev.cordon.postgres,
            dev.cordon.testkit;
    exports dev.cordon.client to
            dev.cordon.contract,
            dev.cordon.postgres,
            dev.cordon.testkit;
    exports dev.cordon.containment to
            dev.cordon.contract;
    exports dev.cordon.encoding to
            dev.cordon.contract,
            dev.cordon.spring,
            dev.cordon.testkit;
    exports dev.cordon.flow to
            dev.cordon.contract,
            dev.cordon.postgres,
            dev.cordon.testkit;
    exports dev.cordon.json to
            dev.cordon.spring;
    exports dev.cordon.json.mapping to
            dev.cordon.spring;
    exports dev.cordon.json.reflect to
            dev.cordon.spring;
    exports dev.cordon.json.rename to
            dev.cordon.spring;
    exports dev.cordon.kind to
            dev.cordon.postgres,
            dev.cordon.testkit;
    exports dev.cordon.monitor to
            dev.cordon.postgres;
    exports dev.cordon.retry to
            dev.cordon.contract;
    exports dev.cordon.sandbox.process to
            dev.cordon.testkit;
    exports dev.cordon.schedule to
            dev.cordon.contract,
            dev.cordon.postgres,
            dev.cordon.testkit;
    exports dev.cordon.spi.claim to
            dev.cordon.contract,
            dev.cordon.postgres,
            dev.cordon.testkit,
            org.jdbi.v3.core;
    exports dev.cordon.spi.containment to
            dev.cordon.contract,
            dev.cordon.postgres,
            dev.cordon.testkit,
            org.jdbi.v3.core;
    exports dev.cordon.spi.flow to
            dev.cordon.contract,
            dev.cordon.postgres,
            dev.cordon.testkit,
            org.jdbi.v3.core;
    exports dev.cordon.spi.schedule to
            dev.cordon.postgres,
            dev.cordon.testkit,
            org.jdbi.v3.core;
    exports dev.cordon.spi.step to
            dev.cordon.contract,
            dev.cordon.postgres,
            dev.cordon.testkit,
            org.jdbi.v3.core;
    exports dev.cordon.spi.task to
            com.fasterxml.jackson.databind,
            dev.cordon.contract,
            dev.cordon.postgres,
            dev.cordon.testkit,
            org.jdbi.v3.core;
    exports dev.cordon.spi.worker to
            dev.cordon.contract,
            dev.cordon.postgres,
            dev.cordon.testkit,
            org.jdbi.v3.core;
    exports dev.cordon.util to
            dev.cordon.postgres,
            dev.cordon.spring,
            dev.cordon.testkit;
    exports dev.cordon.worker to
            dev.cordon.postgres,
            dev.cordon.testkit;
    exports dev.cordon.worker.loop to
            dev.cordon.testkit;
    exports dev.cordon.worker.process to
            dev.cordon.testkit;
    exports dev.cordon.worker.run to
            dev.cordon.testkit;
    exports dev.cordon.worker.state to
            dev.cordon.testkit;
}
