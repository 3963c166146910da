package dev.cordon.spring.config;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The settings of the dashboard.
 *
 * @param enabled Whether to serve it. It needs dev.cordon:queue-console, and a role or a password.
 * @param path Where to serve it.
 * @param role Role that a caller must have, without the prefix ROLE_.
 * @param password Password that a caller must send by HTTP Basic authentication, for applications without sign-in.
 * @param allowedHosts Host names under which browsers reach it, beside localhost.
 * @param readOnly Whether to refuse every change.
 */
public record DashboardProperties(
        @DefaultValue("false") boolean enabled,
        @DefaultValue("/cordon") String path,
        @Nullable String role,
        @Nullable String password,
        @DefaultValue List<String> allowedHosts,
        @DefaultValue("false") boolean readOnly) {

    /** Leaves the password out. */
    @Override
    public String toString() {
        return "DashboardProperties[enabled=%s, path=%s, role=%s]".formatted(enabled, path, role);
    }
}
