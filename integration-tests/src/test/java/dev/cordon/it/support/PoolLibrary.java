package dev.cordon.it.support;

import com.mchange.v2.c3p0.AbstractConnectionCustomizer;
import com.mchange.v2.c3p0.ComboPooledDataSource;
import com.zaxxer.hikari.HikariDataSource;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.supplier.AgroalDataSourceConfigurationSupplier;
import io.agroal.api.security.NamePrincipal;
import io.agroal.api.security.SimplePassword;
import io.agroal.api.transaction.TransactionIntegration;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;

/** The pools that applications bring, each at its defaults but for the given settings. */
public enum PoolLibrary {
    HIKARI {
        @Override
        public Opened open(Settings settings) {
            HikariDataSource pool = new HikariDataSource();
            pool.setJdbcUrl(settings.url());
            pool.setUsername(settings.user());
            pool.setPassword(settings.password());
            pool.setMaximumPoolSize(settings.size());
            pool.setMinimumIdle(0);
            pool.setConnectionTimeout(WAIT.toMillis());
            pool.setAutoCommit(settings.autoCommit());
            pool.setConnectionInitSql(settings.initSql());
            return new Opened(pool, pool);
        }
    },
    AGROAL {
        @Override
        public Opened open(Settings settings) throws SQLException {
            return agroal(settings, TransactionIntegration.none());
        }
    },
    DBCP {
        @Override
        public Opened open(Settings settings) {
            BasicDataSource pool = new BasicDataSource();
            pool.setUrl(settings.url());
            pool.setUsername(settings.user());
            pool.setPassword(settings.password());
            pool.setMaxTotal(settings.size());
            pool.setMaxWait(WAIT);
            pool.setDefaultAutoCommit(settings.autoCommit());
            pool.setConnectionInitSqls(List.of(settings.initSql()));
            return new Opened(pool, pool);
        }
    },
    C3P0 {
        @Override
        public Opened open(Settings settings) {
            ComboPooledDataSource pool = new ComboPooledDataSource();
            pool.setJdbcUrl(settings.url());
            pool.setUser(settings.user());
            pool.setPassword(settings.password());
            pool.setInitialPoolSize(0);
            pool.setMinPoolSize(0);
            pool.setAcquireIncrement(1);
            pool.setMaxPoolSize(settings.size());
            pool.setCheckoutTimeout((int) WAIT.toMillis());
            pool.setExtensions(
                    Map.of("initSql", settings.initSql(), "autoCommit", String.valueOf(settings.autoCommit())));
            pool.setConnectionCustomizerClassName(C3p0Customizer.class.getName());
            return new Opened(pool, pool);
        }
    },
    TOMCAT {
        @Override
        public Opened open(Settings settings) {
            var pool = new org.apache.tomcat.jdbc.pool.DataSource();
            pool.setDriverClassName("org.postgresql.Driver");
            pool.setUrl(settings.url());
            pool.setUsername(settings.user());
            pool.setPassword(settings.password());
            pool.setInitialSize(0);
            pool.setMinIdle(0);
            pool.setMaxIdle(settings.size());
            pool.setMaxActive(settings.size());
            pool.setMaxWait((int) WAIT.toMillis());
            pool.setDefaultAutoCommit(settings.autoCommit());
            pool.setInitSQL(settings.initSql());
            return new Opened(pool, () -> pool.close(true));
        }
    };

    private static final Duration WAIT = Duration.ofSeconds(10);

    /** The credentials are given apart from the URL, as applications give them. */
    public record Settings(String url, String user, String password, int size, boolean autoCommit, String initSql) {
        public static Settings of(String jdbcUrl, int size) {
            var parsed = org.postgresql.Driver.parseURL(jdbcUrl, null);
            return new Settings(
                    jdbcUrl.replaceAll("(?<=[?&])(user|password)=[^&]*&?", ""),
                    parsed.getProperty("user"),
                    parsed.getProperty("password", ""),
                    size,
                    true,
                    "SELECT 1");
        }

        public Settings autoCommit(boolean on) {
            return new Settings(url, user, password, size, on, initSql);
        }

        public Settings initSql(String sql) {
            return new Settings(url, user, password, size, autoCommit, sql);
        }
    }

    public record Opened(DataSource dataSource, AutoCloseable pool) implements AutoCloseable {
        @Override
        public void close() throws Exception {
            pool.close();
        }
    }

    /** c3p0 has no settings of its own for initial SQL and auto-commit. */
    public static final class C3p0Customizer extends AbstractConnectionCustomizer {
        @Override
        public void onAcquire(Connection connection, String pool) throws SQLException {
            try (Statement statement = connection.createStatement()) {
                statement.execute(String.valueOf(extensionsForToken(pool).get("initSql")));
            }
        }

        @Override
        public void onCheckOut(Connection connection, String pool) throws SQLException {
            connection.setAutoCommit("true".equals(extensionsForToken(pool).get("autoCommit")));
        }
    }

    public abstract Opened open(Settings settings) throws SQLException;

    public static Opened agroal(Settings settings, TransactionIntegration transactions) throws SQLException {
        AgroalDataSource pool = AgroalDataSource.from(new AgroalDataSourceConfigurationSupplier()
                .connectionPoolConfiguration(config -> config.maxSize(settings.size())
                        .acquisitionTimeout(WAIT)
                        .transactionIntegration(transactions)
                        .connectionFactoryConfiguration(factory -> factory.jdbcUrl(settings.url())
                                .principal(new NamePrincipal(settings.user()))
                                .credential(new SimplePassword(settings.password()))
                                .autoCommit(settings.autoCommit())
                                .initialSql(settings.initSql()))));
        return new Opened(pool, pool);
    }
}
