package dev.cordon.console;

import dev.cordon.console.web.http.DashboardSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The settings of a dashboard. It is immutable: each method returns a changed copy. */
public final class DashboardOptions {
    final DashboardSettings settings;

    final boolean secretLink;

    private DashboardOptions(
            String label, boolean readOnly, @Nullable String password, List<String> allowedHosts, boolean secretLink) {
        this.settings = new DashboardSettings(label, readOnly, password, allowedHosts);
        this.secretLink = secretLink;
    }

    /** Returns options that allow changes, need a secret link but no password, and accept only local host names. */
    public static DashboardOptions defaults() {
        return new DashboardOptions("", false, null, List.of(), true);
    }

    /** Sets the label that identifies the queue on every page. */
    public DashboardOptions label(String label) {
        return new DashboardOptions(
                label, settings.readOnly(), settings.password(), settings.allowedHosts(), secretLink);
    }

    /** Sets whether every change is refused. */
    public DashboardOptions readOnly(boolean readOnly) {
        return new DashboardOptions(
                settings.label(), readOnly, settings.password(), settings.allowedHosts(), secretLink);
    }

    /**
     * Sets the password that callers must send by HTTP Basic authentication, under any user name. Null means none.
     *
     * @throws IllegalArgumentException if it is blank
     */
    public DashboardOptions password(@Nullable String password) {
        return new DashboardOptions(
                settings.label(), settings.readOnly(), password, settings.allowedHosts(), secretLink);
    }

    /**
     * Sets the host names that browsers may use, in addition to {@code localhost} and the address that the dashboard
     * listens on.
     */
    public DashboardOptions allowedHosts(List<String> hosts) {
        return new DashboardOptions(settings.label(), settings.readOnly(), settings.password(), hosts, secretLink);
    }

    /**
     * Sets whether a {@link DashboardServer} that has no password serves only browsers that have opened its {@linkplain
     * DashboardServer#uri link}. If not, every user of the machine can read and change every task. A servlet ignores this,
     * since it always needs a role or a password.
     */
    public DashboardOptions secretLink(boolean required) {
        return new DashboardOptions(
                settings.label(), settings.readOnly(), settings.password(), settings.allowedHosts(), required);
    }

    /** Does not include the password. */
    @Override
    public String toString() {
        return "DashboardOptions" + settings;
    }
}
