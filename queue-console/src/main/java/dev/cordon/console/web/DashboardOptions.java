package dev.cordon.console.web;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a dashboard.
 *
 * @param label names the queue on every page
 * @param readOnly whether every change is refused
 * @param password what callers must send by HTTP Basic authentication, under any user name
 * @param hosts the names under which browsers reach it, beside {@code localhost} and the address that it listens on
 */
public record DashboardOptions(
        String label, boolean readOnly, @Nullable String password, List<String> hosts) {
    public DashboardOptions {
        if (password != null && password.isBlank()) {
            throw new IllegalArgumentException("The dashboard's password is empty. Set one, or leave the setting out.");
        }
        hosts = hosts.stream().map(Guard::hostName).toList();
    }

    /** Open to changes, with no password, under local names alone. */
    public static DashboardOptions defaults() {
        return new DashboardOptions("", false, null, List.of());
    }

    public DashboardOptions label(String label) {
        return new DashboardOptions(label, readOnly, password, hosts);
    }

    public DashboardOptions readOnly(boolean readOnly) {
        return new DashboardOptions(label, readOnly, password, hosts);
    }

    public DashboardOptions password(@Nullable String password) {
        return new DashboardOptions(label, readOnly, password, hosts);
    }

    public DashboardOptions hosts(List<String> hosts) {
        return new DashboardOptions(label, readOnly, password, hosts);
    }

    @Override
    public String toString() {
        return "DashboardOptions[label=%s, readOnly=%s, password=%s, hosts=%s]"
                .formatted(label, readOnly, password == null ? "none" : "set", hosts);
    }
}
