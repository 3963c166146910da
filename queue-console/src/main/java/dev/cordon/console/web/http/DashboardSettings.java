package dev.cordon.console.web.http;

import dev.cordon.console.text.Formats;
import java.net.InetSocketAddress;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The validated and normalised values of a dashboard's options. */
public record DashboardSettings(
        String label, boolean readOnly, @Nullable String password, List<String> allowedHosts) {
    public DashboardSettings {
        if (password != null && password.isBlank()) {
            throw new IllegalArgumentException("The dashboard's password is empty. Set one, or leave the setting out.");
        }
        allowedHosts = allowedHosts.stream().map(RequestGuard::hostName).toList();
    }

    /** Refuses any address but loopback, unless there is a password. */
    public void requireSafeOn(InetSocketAddress address) {
        if (address.isUnresolved()) {
            throw new IllegalArgumentException(
                    "There is no address %s.".formatted(Formats.quoted(address.getHostString())));
        }
        if (!address.getAddress().isLoopbackAddress() && password == null) {
            throw new IllegalArgumentException(
                    ("On %s, other machines could read and change every task. Stay on loopback, "
                                    + "or set a password: on the command line, with CORDON_DASHBOARD_PASSWORD or --password-file.")
                            .formatted(address.getHostString()));
        }
    }

    @Override
    public String toString() {
        return "[label=%s, readOnly=%s, password=%s, allowedHosts=%s]"
                .formatted(label, readOnly, password == null ? "none" : "set", allowedHosts);
    }
}
