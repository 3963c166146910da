package dev.cordon.console;

import dev.cordon.console.web.Settings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings of a dashboard. It is immutable: each method returns a changed copy. */
public final class DashboardOptions {
    final Settings settings;

    private DashboardOptions(String label, boolean readOnly, @Nullable String password, List<String> allowedHosts) {
        this.settings = new Settings(label, readOnly, password, allowedHosts);
    }

    /** Open to changes, with no password, under local names alone. */
    public static DashboardOptions defaults() {
        return new DashboardOptions("", false, null, List.of());
    }

    /** Names the queue on every page. */
    public DashboardOptions label(String label) {
        return new DashboardOptions(label, settings.readOnly(), settings.password(), settings.allowedHosts());
    }

    /** Whether every change is refused. */
    public DashboardOptions readOnly(boolean readOnly) {
        return new DashboardOptions(settings.label(), readOnly, settings.password(), settings.allowedHosts());
    }

    /**
     * What callers must send by HTTP Basic authentication, under any user name, or null for nothing.
     *
     * @throws IllegalArgumentException if it is blank
     */
    public DashboardOptions password(@Nullable String password) {
        return new DashboardOptions(settings.label(), settings.readOnly(), password, settings.allowedHosts());
    }

    /** The names under which browsers reach it, beside {@code localhost} and the address that it listens on. */
    public DashboardOptions allowedHosts(List<String> hosts) {
        return new DashboardOptions(settings.label(), settings.readOnly(), settings.password(), hosts);
    }

    /** Leaves the password out. */
    @Override
    public String toString() {
        return "DashboardOptions" + settings;
    }
}
