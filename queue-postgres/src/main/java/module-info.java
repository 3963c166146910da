/** The queue on PostgreSQL. */
@SuppressWarnings("requires-automatic") // Some libraries have no descriptor.
module dev.cordon.postgres {
    requires transitive dev.cordon;
    requires com.fasterxml.jackson.datatype.jdk8;
    requires com.fasterxml.jackson.datatype.jsr310;
    requires com.zaxxer.hikari;
    requires dev.cordon.migrations;
    requires org.jdbi.v3.core;
    requires org.postgresql.jdbc;
    requires org.slf4j;

    // Jdbi needs this, and has no descriptor to require it in.
    requires io.leangen.geantyref;

    // The pools that an application may bring. Maven warns of the names that come from a jar's file name,
    // but they matter only to the compiler: a module that requires one automatic module reads them all.
    requires static agroal.api;
    requires static agroal.pool;
    requires static com.mchange.v2.c3p0;
    requires static org.apache.commons.dbcp2;
    requires static org.apache.commons.pool2;
    requires static tomcat.jdbc;

    // Only CordonMigration uses it.
    requires static flyway.core;

    exports dev.cordon.postgres;

    // The driver creates NotificationSocketFactory by name.
    exports dev.cordon.postgres.connection to
            org.postgresql.jdbc;

    // Jackson reads and writes CountersJson.
    opens dev.cordon.postgres.task to
            com.fasterxml.jackson.databind;
}
