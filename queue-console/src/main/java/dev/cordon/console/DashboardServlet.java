package dev.cordon.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.cordon.WorkQueue;
import dev.cordon.console.web.Dashboard;
import dev.cordon.console.web.http.DashboardRequest;
import dev.cordon.console.web.http.DashboardResponse;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Serves the dashboard inside an application. Map it to a path such as {@code /cordon/*}. It never serves anonymous
 * callers.
 */
public final class DashboardServlet extends HttpServlet {
    private final transient Dashboard dashboard;
    private final @Nullable String role;
    private final transient Function<HttpServletRequest, Map<String, String>> hiddenFields;

    /**
     * Creates a servlet that requires the password in the options.
     *
     * @throws IllegalArgumentException if the options have no password
     */
    public DashboardServlet(WorkQueue queue, DashboardOptions options) {
        this(queue, options, null, request -> Map.of());
    }

    /**
     * Creates a servlet that requires the role, if one is given, and the password, if the options have one.
     *
     * @param hiddenFields gives the fields that every form must include to pass the application's own filters, such as its CSRF token
     * @throws IllegalArgumentException if there is neither a role nor a password
     */
    public DashboardServlet(
            WorkQueue queue,
            DashboardOptions options,
            @Nullable String role,
            Function<HttpServletRequest, Map<String, String>> hiddenFields) {
        if (role == null ? options.settings.password() == null : role.isBlank()) {
            throw new IllegalArgumentException(
                    "The dashboard needs a role or a password, or anyone could read and change every task.");
        }
        this.role = role;
        this.hiddenFields = hiddenFields;
        this.dashboard = new Dashboard(queue, options.settings, Map.of());
    }

    @Override
    protected void service(HttpServletRequest request, HttpServletResponse servletResponse) throws IOException {
        DashboardResponse response = role == null || request.isUserInRole(role)
                ? dashboard.handle(translate(request))
                : DashboardResponse.text(403, "Sign in to the application as a user who may use the dashboard.");
        servletResponse.setStatus(response.status());
        response.headers().forEach(header -> servletResponse.addHeader(header.getKey(), header.getValue()));
        servletResponse.getOutputStream().write(response.body().getBytes(UTF_8));
    }

    @Override
    public void destroy() {
        dashboard.close();
    }

    private DashboardRequest translate(HttpServletRequest request) throws IOException {
        request.setCharacterEncoding(UTF_8.name());
        return new DashboardRequest(
                request.getMethod(),
                request.getContextPath() + request.getServletPath(),
                Objects.requireNonNullElse(request.getPathInfo(), ""),
                request.getParameterMap().entrySet().stream()
                        .collect(toMap(Map.Entry::getKey, field -> field.getValue()[0])),
                // HTTP/2 has no Host header.
                name -> Optional.ofNullable(request.getHeader(name))
                        .or(() -> Optional.of(request.getServerName()).filter(unused -> name.equals("Host"))),
                request.getLocalAddr(),
                request.isSecure(),
                hiddenFields.apply(request));
    }
}
