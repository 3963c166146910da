package dev.cordon.spring;

import dev.cordon.postgres.CordonMigration;
import dev.cordon.spring.config.SetupException;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.core.env.Environment;

/**
 * With {@code cordon.flyway=true}, makes a {@link CordonMigration}, which Boot hands to the application's Flyway. It does so even
 * with {@code cordon.enabled=false}, because Flyway refuses a history that has a migration which the application lacks.
 */
@AutoConfiguration
@ConditionalOnBooleanProperty("cordon.flyway")
@ConditionalOnClass(name = "org.flywaydb.core.Flyway")
public final class CordonFlywayAutoConfiguration {
    private CordonFlywayAutoConfiguration() {}

    @Bean
    CordonMigration cordonMigration(Environment environment) {
        String schema = environment.getProperty("cordon.schema");
        return SetupException.checking(
                "cordon.schema", () -> schema == null ? new CordonMigration() : new CordonMigration(schema));
    }
}
