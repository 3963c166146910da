package dev.cordon.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;

import dev.cordon.WorkQueue;
import dev.cordon.console.web.Dashboard;
import dev.cordon.console.web.Request;
import dev.cordon.console.web.Response;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The dashboard inside an application. Map it to a path such as {@code /cordon/*}. It never serves anonymous callers. */
public final class DashboardServlet extends HttpServlet {
    private final transient Dashboard dashboard;
    private final @Nullable String role;
    private final transient Function<HttpServletRequest, Map<String, String>> hiddenFields;

    /**
     * A caller needs the password of the options.
     *
     * @throws IllegalArgumentException if they have none
     */
    public DashboardServlet(WorkQueue queue, DashboardOptions options) {
        this(queue, options, null, request -> Map.of());
    }

    /**
     * A caller needs the role, if one is given, and the password, if the options have one.
     *
     * @param hiddenFields what every form must carry to pass the application's own filters, such as its CSRF token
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
    protected void service(HttpServletRequest request, HttpServletResponse answer) throws IOException {
        Response response = role == null || request.isUserInRole(role)
                ? dashboard.handle(translate(request))
                : Response.text(403, "Sign in to the application as a user who may use the dashboard.");
        answer.setStatus(response.status());
        response.headers().forEach(header -> answer.addHeader(header.getKey(), header.getValue()));
        answer.getOutputStream().write(response.body().getBytes(UTF_8));
    }

    @Override
    public void destroy() {
        dashboard.close();
    }

    private Request translate(HttpServletRequest request) throws IOException {
        request.setCharacterEncoding(UTF_8.name());
        return new Request(
                request.getMethod(),
                request.getContextPath() + request.getServletPath(),
                Objects.requireNonNullElse(request.getPathInfo(), ""),
                request.getParameterMap().entrySet().stream()
                        .collect(toMap(Map.Entry::getKey, field -> field.getValue()[0])),
                // HTTP/2 names the host in another way.
                name -> Optional.ofNullable(request.getHeader(name))
                        .or(() -> Optional.of(request.getServerName()).filter(unused -> name.equals("Host"))),
                request.getLocalAddr(),
                request.isSecure(),
                hiddenFields.apply(request));
    }
}
