package dev.cordon.spring.config;

import dev.cordon.WorkQueue;
import dev.cordon.postgres.CordonMigration;
import dev.cordon.postgres.PostgresQueue;
import dev.cordon.spi.OutdatedSchemaException;
import java.util.Collection;
import java.util.stream.Stream;
import org.flywaydb.core.Flyway;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.util.ClassUtils;

/** Stops start-up if {@code cordon.flyway} is true, and no Flyway runs Cordon's migration on the queue's schema. */
public final class FlywayCheck {
    private FlywayCheck() {}

    /** Builds the queue, which is not to migrate its schema itself. */
    public static WorkQueue build(PostgresQueue.Builder builder, ConfigurableListableBeanFactory beans) {
        if (!ClassUtils.isPresent("org.flywaydb.core.Flyway", beans.getBeanClassLoader())) {
            throw noFlyway();
        }
        FlywayBeans.requireMigration(beans);
        try {
            return builder.build();
        } catch (OutdatedSchemaException e) {
            throw new SetupException(
                    "cordon.flyway is true, but Flyway has not migrated the queue's schema. It migrates only its own "
                            + "database, in the schema that cordon.schema names. " + e.getMessage(),
                    "If a PostgresQueueCustomizer names the schema, name it in cordon.schema instead. If the queue is in "
                            + "another database than Flyway's, set cordon.flyway=false. If the Flyway bean is your own, "
                            + "declare it with @Bean(initMethod = \"migrate\").",
                    e);
        }
    }

    private static SetupException noFlyway() {
        return new SetupException(
                "cordon.flyway is true, but the application has no Flyway.",
                "Add org.flywaydb:flyway-database-postgresql, and on Boot 4 also spring-boot-starter-flyway, and leave "
                        + "spring.flyway.enabled on. If another process migrates, set cordon.flyway=false and "
                        + "cordon.migrate=false.");
    }

    /** A class of its own, so that it is loaded only if Flyway is on the class path. */
    private static final class FlywayBeans {
        static void requireMigration(ListableBeanFactory beans) {
            Collection<Flyway> all = beans.getBeansOfType(Flyway.class).values();
            if (all.isEmpty()) {
                throw noFlyway();
            }
            if (all.stream()
                    .flatMap(flyway -> Stream.of(flyway.getConfiguration().getJavaMigrations()))
                    .noneMatch(CordonMigration.class::isInstance)) {
                throw new SetupException(
                        "cordon.flyway is true, but the application's Flyway bean lacks Cordon's migration.",
                        "Pass the CordonMigration bean to javaMigrations(...) where you configure Flyway.");
            }
        }
    }
}
