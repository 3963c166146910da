/** The PostgreSQL schema, as numbered SQL files. It has no Java API. */
@SuppressWarnings("module") // The module that it exports to is built later.
module dev.cordon.migrations {
    requires static org.jspecify;

    exports dev.cordon.migrations to
            dev.cordon.postgres;

    // So that a migration tool can read the SQL files as resources.
    opens dev.cordon.migrations;
}
