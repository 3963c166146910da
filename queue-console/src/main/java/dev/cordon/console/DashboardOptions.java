package dev.cordon.console;

import dev.cordon.console.web.http.DashboardSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings of a dashboard. It is immutable: each method returns a changed copy. */
public final class DashboardOptions {
    final DashboardSettings settings;

    private DashboardOptions(String label, boolean readOnly, @Nullable String password, List<String> allowedHosts) {
        this.settings = new DashboardSettings(label, readOnly, password, allowedHosts);
    }

    /** Returns options that allow changes, need no password, and accept only local host names. */
    public static DashboardOptions defaults() {
        return new DashboardOptions("", false, null, List.of());
    }

    /** Sets the label that identifies the queue on every page. */
    public DashboardOptions label(String label) {
        return new DashboardOptions(label, settings.readOnly(), settings.password(), settings.allowedHosts());
    }

    /** Sets whether every change is refused. */
    public DashboardOptions readOnly(boolean readOnly) {
        return new DashboardOptions(settings.label(), readOnly, settings.password(), settings.allowedHosts());
    }

    /**
     * Sets the password that callers must send by HTTP Basic authentication, under any user name. Null means none.
     *
     * @throws IllegalArgumentException if it is blank
     */
    public DashboardOptions password(@Nullable String password) {
        return new DashboardOptions(settings.label(), settings.readOnly(), password, settings.allowedHosts());
    }

    /**
     * Sets the host names that browsers may use, in addition to {@code localhost} and the address that the dashboard
     * listens on.
     */
    public DashboardOptions allowedHosts(List<String> hosts) {
        return new DashboardOptions(settings.label(), settings.readOnly(), settings.password(), hosts);
    }

    /** Does not include the password. */
    @Override
    public String toString() {
        return "DashboardOptions" + settings;
    }
}
