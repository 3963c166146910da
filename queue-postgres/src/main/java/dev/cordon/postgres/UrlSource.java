package dev.cordon.postgres;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Properties;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;

/**
 * Opens connections to a URL, with Cordon's defaults for what the URL leaves out.
 *
 * <p>The driver's login timeout only stops the caller from waiting. Its own thread would wait for ever on a host that
 * accepts a connection and then says nothing, and would never try the next host. So the login also gets a socket timeout.
 */
final class UrlSource extends PGSimpleDataSource {
    private static final int SECONDS_FOR_EACH_HOST = 10;

    private final boolean timesOutOnlyAtLogin;

    UrlSource(String url) {
        Properties given = Driver.parseURL(url, null);
        if (given == null) {
            // The URL is left out, since it may hold a password.
            throw new IllegalArgumentException(
                    "The JDBC URL is not valid. Write it as jdbc:postgresql://host:5432/database?user=name&password=secret");
        }
        setUrl(url);
        if (!PGProperty.APPLICATION_NAME.isPresent(given)) {
            setApplicationName("cordon");
        }
        if (!PGProperty.LOGIN_TIMEOUT.isPresent(given)) {
            setLoginTimeout(SECONDS_FOR_EACH_HOST * getServerNames().length);
        }
        timesOutOnlyAtLogin = !PGProperty.SOCKET_TIMEOUT.isPresent(given);
        if (timesOutOnlyAtLogin) {
            setSocketTimeout(getLoginTimeout() == 0 ? 0 : Math.max(1, getLoginTimeout() / getServerNames().length));
        }
        // The driver loads the class by name, which it cannot from a container's shared class loader.
        if (!PGProperty.SOCKET_FACTORY.isPresent(given)
                && Objects.equals(Driver.class.getClassLoader(), PromptSockets.class.getClassLoader())) {
            setSocketFactory(PromptSockets.Factory.class.getName());
        }
    }

    /** Whoever borrows the connection sets the timeout that suits its calls, and a migration has none. */
    @Override
    public Connection getConnection() throws SQLException {
        Connection connection = super.getConnection();
        if (timesOutOnlyAtLogin) {
            connection.setNetworkTimeout(Runnable::run, 0);
        }
        return connection;
    }
}
