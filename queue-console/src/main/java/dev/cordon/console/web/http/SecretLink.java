package dev.cordon.console.web.http;

import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/**
 * Serves only browsers that have opened a link with a secret. The link sets a cookie and redirects at once, so the secret is
 * never the address of a page.
 *
 * <p>A browser sends a host's cookies to all of its ports, where other users may listen. So the pages are under a random
 * path, and the cookie is limited to that path. Only the link reveals the path.
 */
public final class SecretLink {
    private static final String FIELD = "secret";
    private static final String COOKIE = "cordon-session";

    private final String secret = RequestGuard.newToken();
    private final String session = RequestGuard.newToken();
    private final String base = "/" + RequestGuard.newToken().substring(0, 16);
    private final Set<String> openPaths;

    /** @param openPaths what anyone may read */
    public SecretLink(Set<String> openPaths) {
        this.openPaths = openPaths;
    }

    /** Returns the link, from the root of the server. */
    public String link() {
        return "/?" + FIELD + "=" + secret;
    }

    public DashboardResponse handle(DashboardRequest request, Function<DashboardRequest, DashboardResponse> dashboard) {
        if (openPaths.contains(request.path()) && Set.of("GET", "HEAD").contains(request.method())) {
            return dashboard.apply(request);
        }
        if (matches(request.field(FIELD), secret)) {
            return DashboardResponse.text(303, "See other")
                    .withHeader("Location", base + "/")
                    .withHeader("Set-Cookie", request.at(base, "/").setCookie(COOKIE, session));
        }
        if (matches(request.cookie(COOKIE), session) && request.path().startsWith(base + "/")) {
            return dashboard.apply(request.at(base, request.path().substring(base.length())));
        }
        return DashboardResponse.text(
                403, "Open the link that the dashboard printed when it started. Each start makes a new link.");
    }

    private static boolean matches(Optional<String> given, String expected) {
        return RequestGuard.constantTimeEquals(given.orElse(""), expected);
    }
}
