package dev.cordon.spring.connection;

import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import dev.cordon.spring.config.SetupException;
import dev.cordon.spring.config.WorkerProperties;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.BeanUtils;
import org.springframework.util.ClassUtils;

/**
 * Provides connections for workers that have their own URL or credentials. Everything else comes from the application's
 * pool: driver properties, initial SQL and current credentials. It is not a bean, since a second {@code DataSource} bean
 * would turn off the one that Boot configures.
 */
final class WorkerDataSource extends HikariDataSource {
    /** A worker takes two, and the application may start more workers. None is opened until it is asked for. */
    private static final int MAX_SIZE = 100;

    private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(10);

    /** The pool whose credentials apply, which the application may rotate. Null if the worker has its own. */
    private final @Nullable HikariDataSource credentialsFrom;

    WorkerDataSource(HikariDataSource application, WorkerProperties worker) {
        application.copyStateTo(this);
        setPoolName("cordon-worker");
        setMaximumPoolSize(MAX_SIZE);
        setMinimumIdle(0);
        setIdleTimeout(IDLE_TIMEOUT.toMillis());
        setLeakDetectionThreshold(0);
        setRegisterMbeans(false);
        setAllowPoolSuspension(false);
        if (getMetricsTrackerFactory() != null) {
            setMetricsTrackerFactory(null);
        }
        String url = worker.url();
        if (url != null) {
            if (!url.strip().startsWith("jdbc:")) {
                // The URL is left out, since it may hold a password.
                throw new SetupException(
                        "cordon.worker.url is not a JDBC URL.", "Write it as jdbc:postgresql://host:5432/database");
            }
            setDataSource(null);
            setDataSourceClassName(null);
            setJdbcUrl(url.strip());
            useDriverFor(url.strip());
        }
        boolean ownCredentials = worker.username() != null || worker.password() != null;
        if (ownCredentials) {
            setCredentials(Credentials.of(
                    Optional.ofNullable(worker.username()).orElseGet(application::getUsername),
                    Optional.ofNullable(worker.password()).orElseGet(application::getPassword)));
        }
        credentialsFrom = ownCredentials ? null : application;
    }

    /** The application's driver may take only URLs of its own, as p6spy's does. */
    private void useDriverFor(String url) {
        String inherited = getDriverClassName();
        try {
            if (inherited != null
                    && !BeanUtils.instantiateClass(ClassUtils.resolveClassName(inherited, null), Driver.class)
                            .acceptsURL(url)) {
                setDriverClassName(DriverManager.getDriver(url).getClass().getName());
            }
        } catch (SQLException e) {
            throw new SetupException(
                    "No JDBC driver accepts cordon.worker.url.", "Write it as jdbc:postgresql://host:5432/database", e);
        }
    }

    @Override
    public Credentials getCredentials() {
        return credentialsFrom == null ? super.getCredentials() : credentialsFrom.getCredentials();
    }

    @Override
    public @Nullable String getUsername() {
        return credentialsFrom == null ? super.getUsername() : credentialsFrom.getUsername();
    }

    @Override
    public @Nullable String getPassword() {
        return credentialsFrom == null ? super.getPassword() : credentialsFrom.getPassword();
    }
}
