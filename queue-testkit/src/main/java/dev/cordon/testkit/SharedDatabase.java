package dev.cordon.testkit;

import dev.cordon.spi.InternalPackages;
import dev.cordon.util.Printable;
import org.jspecify.annotations.Nullable;

/** The JVM's one database, which no single test may close. */
final class SharedDatabase implements TestDatabase {
    static {
        InternalPackages.exportTo(SharedDatabase.class.getModule());
    }

    private static final String PROPERTY = "cordon.test.database";
    private static final String VARIABLE = "CORDON_TEST_DATABASE";

    private static @Nullable SharedDatabase instance;

    private final TestDatabase database;

    private SharedDatabase(TestDatabase database) {
        this.database = database;
    }

    static synchronized SharedDatabase instance() {
        if (instance == null) {
            TestDatabase database = open(choice(System.getProperty(PROPERTY), System.getenv(VARIABLE)));
            Runtime.getRuntime().addShutdownHook(new Thread(database::close, "cordon-shared-database-close"));
            instance = new SharedDatabase(database);
        }
        return instance;
    }

    /** Blank counts as unset, since that is how build scripts pass on a setting that they were not given. */
    static String choice(@Nullable String property, @Nullable String variable) {
        if (property != null && !property.isBlank()) {
            return property.strip();
        }
        return variable != null && !variable.isBlank() ? variable.strip() : "embedded";
    }

    static TestDatabase open(String choice) {
        if (choice.startsWith("jdbc:postgresql:")) {
            return TestDatabase.at(choice);
        }
        return switch (choice) {
            case "embedded" -> TestDatabase.embedded();
            case "testcontainers" -> TestDatabase.testcontainers();
            default ->
                throw new IllegalArgumentException(
                        "Test database %s is not known. Set %s or %s to embedded, testcontainers or a jdbc:postgresql: URL."
                                .formatted(Printable.quoted(withoutCredentials(choice)), PROPERTY, VARIABLE));
        };
    }

    private static String withoutCredentials(String choice) {
        return choice.replaceFirst("(?s)(//|=).*", "$1...");
    }

    @Override
    public String jdbcUrl() {
        return database.jdbcUrl();
    }

    @Override
    public String newSchema() {
        return database.newSchema();
    }

    @Override
    public void close() {
        // Other tests still need it; the shutdown hook closes it.
    }
}
