package dev.cordon.postgres.connection;

import com.mchange.v2.c3p0.C3P0Registry;
import com.mchange.v2.c3p0.ConnectionCustomizer;
import com.mchange.v2.c3p0.WrapperConnectionPoolDataSource;
import com.mchange.v2.c3p0.impl.AbstractPoolBackedDataSource;
import com.zaxxer.hikari.HikariCredentialsProvider;
import com.zaxxer.hikari.HikariDataSource;
import com.zaxxer.hikari.util.Credentials;
import com.zaxxer.hikari.util.DriverDataSource;
import io.agroal.api.AgroalDataSource;
import io.agroal.api.configuration.AgroalConnectionPoolConfiguration;
import io.agroal.api.transaction.TransactionIntegration;
import io.agroal.pool.ConnectionFactory;
import io.agroal.pool.wrapper.ConnectionWrapper;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Objects;
import javax.sql.DataSource;
import org.apache.commons.dbcp2.BasicDataSource;
import org.apache.commons.dbcp2.PoolableConnection;
import org.apache.commons.dbcp2.PoolableConnectionFactory;
import org.apache.commons.dbcp2.managed.BasicManagedDataSource;
import org.apache.tomcat.jdbc.pool.PooledConnection;
import org.jspecify.annotations.Nullable;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Implements {@link KnownPool} for each supported pool. Each has its own class, so that a missing library affects only
 * that one.
 */
final class KnownPools {
    private KnownPools() {}

    record Hikari(@Override HikariDataSource dataSource) implements KnownPool {
        static @Nullable KnownPool find(DataSource source) throws SQLException {
            return source.isWrapperFor(HikariDataSource.class)
                    ? new Hikari(source.unwrap(HikariDataSource.class))
                    : null;
        }

        @Override
        public Connection connectOutside() throws SQLException {
            Connection connection = logInWithPoolCredentials(unpooled());
            try (Statement statement = connection.createStatement()) {
                if (dataSource.getConnectionInitSql() != null) {
                    statement.execute(dataSource.getConnectionInitSql());
                }
                return connection;
            } catch (SQLException | RuntimeException | Error e) {
                Connections.closeQuietly(connection);
                throw e;
            }
        }

        @Override
        public boolean isSameForAllThreads() {
            return dataSource.getClass() == HikariDataSource.class;
        }

        private DataSource unpooled() throws SQLException {
            if (dataSource.getDataSource() != null) {
                return dataSource.getDataSource();
            }
            return dataSource.getDataSourceClassName() == null
                    ? dataSource.unwrap(DriverDataSource.class)
                    : dataSource.unwrap(PGSimpleDataSource.class);
        }

        private Connection logInWithPoolCredentials(DataSource unpooled) throws SQLException {
            try {
                HikariCredentialsProvider provider = dataSource.getCredentialsProvider();
                Credentials credentials = provider == null ? dataSource.getCredentials() : provider.getCredentials();
                return logIn(unpooled, credentials.getUsername(), credentials.getPassword());
            } catch (NoSuchMethodError beforeVersion7) {
                return logIn(unpooled, dataSource.getUsername(), dataSource.getPassword());
            }
        }
    }

    record Agroal(@Override AgroalDataSource dataSource) implements KnownPool {
        static @Nullable KnownPool find(DataSource source) throws SQLException {
            return source.isWrapperFor(AgroalDataSource.class)
                    ? new Agroal(source.unwrap(AgroalDataSource.class))
                    : null;
        }

        /** The driver's connection is returned, since closing an XA connection's handle leaves the socket open. */
        @Override
        public Connection connectOutside() throws SQLException {
            Connection connection = new ConnectionFactory(configuration().connectionFactoryConfiguration())
                    .createConnection()
                    .getConnection();
            return Objects.requireNonNullElse(Connections.driver(connection), connection);
        }

        @Override
        public boolean usesJta() {
            return configuration().transactionIntegration().getClass()
                    != TransactionIntegration.none().getClass();
        }

        @Override
        public boolean isEnlisted(Connection connection) {
            return KnownPool.withoutProxies(connection) instanceof ConnectionWrapper pooled
                    && pooled.getHandler().isEnlisted();
        }

        /**
         * The other pools notice a closed connection when it is returned. By default Agroal neither validates a
         * connection nor reads its errors.
         */
        @Override
        public void evict(Connection connection) throws SQLException {
            if (KnownPool.withoutProxies(connection) instanceof ConnectionWrapper pooled) {
                pooled.getHandler().setFlushOnly();
            } else {
                Connections.closeQuietly(connection);
                dataSource.flush(AgroalDataSource.FlushMode.INVALID);
            }
        }

        private AgroalConnectionPoolConfiguration configuration() {
            return dataSource.getConfiguration().connectionPoolConfiguration();
        }
    }

    record Dbcp(@Override BasicDataSource dataSource) implements KnownPool {
        static @Nullable KnownPool find(DataSource source) throws SQLException {
            return source.isWrapperFor(BasicDataSource.class) ? new Dbcp(source.unwrap(BasicDataSource.class)) : null;
        }

        @Override
        public Connection connectOutside() throws SQLException {
            PoolableConnectionFactory factory =
                    (PoolableConnectionFactory) dataSource.getConnectionPool().getFactory();
            PoolableConnection wrapper = factory.makeObject().getObject();
            Connection connection = wrapper.getInnermostDelegate();
            // Closing the emptied wrapper removes its JMX bean.
            wrapper.setDelegate(null);
            wrapper.reallyClose();
            return connection;
        }

        @Override
        public boolean usesJta() {
            return dataSource instanceof BasicManagedDataSource;
        }

        @Override
        public boolean isSameForAllThreads() {
            return dataSource.getClass() == BasicDataSource.class;
        }
    }

    record C3p0(@Override AbstractPoolBackedDataSource dataSource, WrapperConnectionPoolDataSource settings)
            implements KnownPool {
        static @Nullable KnownPool find(DataSource source) throws SQLException {
            if (!source.isWrapperFor(AbstractPoolBackedDataSource.class)) {
                return null;
            }
            AbstractPoolBackedDataSource pool = source.unwrap(AbstractPoolBackedDataSource.class);
            return pool.getConnectionPoolDataSource() instanceof WrapperConnectionPoolDataSource wrapper
                    ? new C3p0(pool, wrapper)
                    : null;
        }

        @Override
        public Connection connectOutside() throws SQLException {
            Connection connection = logIn(
                    settings.getNestedDataSource(),
                    settings.getOverrideDefaultUser(),
                    settings.getOverrideDefaultPassword());
            try {
                customize(connection);
                return connection;
            } catch (SQLException | RuntimeException | Error e) {
                Connections.closeQuietly(connection);
                throw e;
            }
        }

        private void customize(Connection connection) throws SQLException {
            ConnectionCustomizer customizer =
                    C3P0Registry.getConnectionCustomizer(settings.getConnectionCustomizerClassName());
            if (customizer == null) {
                return;
            }
            try {
                customizer.onAcquire(connection, dataSource.getIdentityToken());
                customizer.onCheckOut(connection, dataSource.getIdentityToken());
            } catch (Exception e) {
                throw new SQLException("The pool's ConnectionCustomizer failed on a new connection: " + e, "08001", e);
            }
        }
    }

    record Tomcat(@Override org.apache.tomcat.jdbc.pool.DataSource dataSource) implements KnownPool {
        static @Nullable KnownPool find(DataSource source) {
            return source instanceof org.apache.tomcat.jdbc.pool.DataSource pool ? new Tomcat(pool) : null;
        }

        @Override
        public Connection connectOutside() throws SQLException {
            PooledConnection wrapper = new PooledConnection(dataSource.getPoolProperties(), dataSource.createPool());
            wrapper.connect();
            if (!wrapper.validate(PooledConnection.VALIDATE_INIT)) {
                Connections.closeQuietly(wrapper.getConnection());
                throw new SQLException("The pool's initSQL or validation failed on a new connection", "08001");
            }
            return wrapper.getConnection();
        }
    }

    private static Connection logIn(DataSource unpooled, @Nullable String user, @Nullable String password)
            throws SQLException {
        return user == null ? unpooled.getConnection() : unpooled.getConnection(user, password);
    }
}
