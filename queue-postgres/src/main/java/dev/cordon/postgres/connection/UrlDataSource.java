package dev.cordon.postgres.connection;

import java.io.PrintWriter;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.Objects;
import java.util.Properties;
import java.util.logging.Logger;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGProperty;

/**
 * Opens connections to a URL, which goes unchanged to whichever driver accepts it. Cordon's defaults for what the URL leaves
 * out go beside it, as properties.
 *
 * <p>The driver's login timeout only stops the caller from waiting. Its own thread would wait for ever on a host that
 * accepts a connection and then says nothing, and would never try the next host. So the login also gets a socket timeout.
 * Whoever borrows the connection then sets the timeout that suits its calls.
 */
final class UrlDataSource implements DataSource {
    private static final int SECONDS_FOR_EACH_HOST = 10;

    private final String url;
    private final Driver driver;
    private final Properties defaults = new Properties();
    private final int loginTimeout;

    UrlDataSource(String url) {
        Properties given = settingsOf(url);
        this.url = url;
        this.driver = driverFor(url);
        int hosts = given.getProperty(PGProperty.PG_HOST.getName(), "").split(",", -1).length;
        this.loginTimeout =
                seconds(given.getProperty(PGProperty.LOGIN_TIMEOUT.getName()), SECONDS_FOR_EACH_HOST * hosts);
        PGProperty.APPLICATION_NAME.set(defaults, "cordon");
        PGProperty.LOGIN_TIMEOUT.set(defaults, loginTimeout);
        PGProperty.SOCKET_TIMEOUT.set(defaults, loginTimeout == 0 ? 0 : Math.max(1, loginTimeout / hosts));
        // A migration has no timeout, and this ends its wait for a host that is gone.
        PGProperty.TCP_KEEP_ALIVE.set(defaults, true);
        // The driver loads the class by name, which it cannot from a container's shared class loader.
        if (driver instanceof org.postgresql.Driver
                && Objects.equals(
                        driver.getClass().getClassLoader(), NotificationSocketFactory.class.getClassLoader())) {
            PGProperty.SOCKET_FACTORY.set(defaults, NotificationSocketFactory.class.getName());
        }
        defaults.keySet().removeAll(given.stringPropertyNames());
    }

    /** A wrapping driver's URL is PostgreSQL's with another prefix, as in {@code jdbc:p6spy:postgresql://host/database}. */
    private static Properties settingsOf(String url) {
        String unwrapped = url.replaceFirst("^[\\w:-]*?:postgresql:", "jdbc:postgresql:");
        return Objects.requireNonNullElseGet(org.postgresql.Driver.parseURL(unwrapped, null), Properties::new);
    }

    private static Driver driverFor(String url) {
        try {
            return DriverManager.getDriver(url);
        } catch (SQLException e) {
            // The URL is left out, since it may hold a password.
            throw new IllegalArgumentException("The JDBC URL is not valid, or its driver is not on the class path. "
                    + "Write it as jdbc:postgresql://host:5432/database?user=name&password=secret");
        }
    }

    /** As the driver reads it: fractions are allowed, and anything else is ignored. */
    private static int seconds(@Nullable String given, int otherwise) {
        try {
            return given == null ? otherwise : (int) Math.max(0, Math.ceil(Double.parseDouble(given)));
        } catch (NumberFormatException e) {
            return otherwise;
        }
    }

    @Override
    public Connection getConnection() throws SQLException {
        // A copy, since some drivers change what they are given.
        return driver.connect(url, (Properties) defaults.clone());
    }

    @Override
    public int getLoginTimeout() {
        return loginTimeout;
    }

    /** The pool calls this with the value that it was given from here. */
    @Override
    public void setLoginTimeout(int seconds) {}

    @Override
    public Connection getConnection(String user, String password) throws SQLException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public @Nullable PrintWriter getLogWriter() {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) {}

    @Override
    public Logger getParentLogger() throws SQLFeatureNotSupportedException {
        throw new SQLFeatureNotSupportedException();
    }

    @Override
    public <T> T unwrap(Class<T> type) {
        return type.cast(this);
    }

    @Override
    public boolean isWrapperFor(Class<?> type) {
        return type.isInstance(this);
    }
}
