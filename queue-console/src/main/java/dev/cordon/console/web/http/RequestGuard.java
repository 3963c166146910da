package dev.cordon.console.web.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetAddress;
import java.net.UnknownHostException;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Checks a request's host name, password, method and CSRF token, and enforces read-only mode. */
public record RequestGuard(DashboardSettings settings) {
    public static final String CSRF_TOKEN = "cordon-token";

    private static final Set<String> LOCAL_HOSTS = Set.of("localhost", "127.0.0.1", "[::1]");
    private static final Pattern TOKEN_FORMAT = Pattern.compile("[0-9a-f]{32}");
    private static final Pattern IPV6 = Pattern.compile("\\[[0-9a-f.]*:[0-9a-f:.]*]");
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Removes the scheme, port and trailing slash, which people often paste with a host name. */
    static String hostName(String host) {
        return host.strip()
                .toLowerCase(Locale.ROOT)
                .replaceFirst("^https?://", "")
                .replaceFirst("(:\\d+)?/?$", "");
    }

    /**
     * Returns the CSRF token from the browser's cookie. Each form repeats it, so any node can check a form that another
     * node served.
     */
    public static Optional<String> csrfToken(DashboardRequest request) {
        return token(request, CSRF_TOKEN);
    }

    /** Returns the cookie's value, if it has the format of a {@linkplain #newToken token}. */
    public static Optional<String> token(DashboardRequest request, String cookie) {
        return request.cookie(cookie).filter(TOKEN_FORMAT.asMatchPredicate());
    }

    public static String newToken() {
        byte[] token = new byte[16];
        RANDOM.nextBytes(token);
        return HexFormat.of().formatHex(token);
    }

    public Optional<DashboardResponse> refusal(DashboardRequest request) {
        if (!isAllowedHost(request)) {
            return refuse(
                    403,
                    "This host name is not allowed. Add it to --allowed-hosts, or to cordon.dashboard.allowed-hosts.");
        }
        if (!isAuthenticated(request)) {
            return refuse(401, "Sign in with the dashboard's password, under any user name.")
                    .map(response ->
                            response.withHeader("WWW-Authenticate", "Basic realm=\"Cordon\", charset=\"UTF-8\""));
        }
        if (Set.of("GET", "HEAD").contains(request.method())) {
            return Optional.empty();
        }
        if (!request.method().equals("POST")) {
            return refuse(405, "Only GET and POST are served.")
                    .map(response -> response.withHeader("Allow", "GET, HEAD, POST"));
        }
        if (settings.readOnly()) {
            return refuse(403, "This dashboard is read-only.");
        }
        return passesCsrfCheck(request)
                ? Optional.empty()
                : refuse(
                        403,
                        "This form did not come from the dashboard, or has expired. Reload the page and try again.");
    }

    /**
     * Prevents DNS rebinding, in which another site points its own host name at this address to count as the same
     * origin.
     */
    private boolean isAllowedHost(DashboardRequest request) {
        String host = hostName(request.header("Host").orElse(""));
        return LOCAL_HOSTS.contains(host)
                || settings.allowedHosts().contains(host)
                || isAddress(host, request.localAddress());
    }

    private static boolean isAddress(String host, String address) {
        try {
            // A name in brackets is only parsed, and never looked up.
            String literal =
                    IPV6.matcher(host).matches() ? InetAddress.getByName(host).getHostAddress() : host;
            return literal.equals(address.replaceFirst("%.*", ""));
        } catch (UnknownHostException malformed) {
            return false;
        }
    }

    private boolean isAuthenticated(DashboardRequest request) {
        String password = settings.password();
        return password == null
                || request.header("Authorization")
                        .flatMap(RequestGuard::basicPassword)
                        .filter(given -> constantTimeEquals(given, password))
                        .isPresent();
    }

    private static Optional<String> basicPassword(String header) {
        if (!header.regionMatches(true, 0, "Basic ", 0, 6)) {
            return Optional.empty();
        }
        try {
            String pair =
                    new String(Base64.getDecoder().decode(header.substring(6).strip()), UTF_8);
            return Optional.of(pair.substring(pair.indexOf(':') + 1));
        } catch (IllegalArgumentException malformed) {
            return Optional.empty();
        }
    }

    /** Checks the origin as well as the token, since a server on another port of this host can set the cookie. */
    private boolean passesCsrfCheck(DashboardRequest request) {
        boolean sameOrigin = request.header("Sec-Fetch-Site")
                .map("same-origin"::equals)
                .or(() -> request.header("Origin")
                        .map(origin -> origin.replaceFirst("^https?://", "")
                                .equalsIgnoreCase(request.header("Host").orElse(""))))
                .orElse(true);
        return sameOrigin
                && csrfToken(request)
                        .filter(token ->
                                constantTimeEquals(request.field(CSRF_TOKEN).orElse(""), token))
                        .isPresent();
    }

    static boolean constantTimeEquals(String given, String secret) {
        return MessageDigest.isEqual(given.getBytes(UTF_8), secret.getBytes(UTF_8));
    }

    private static Optional<DashboardResponse> refuse(int status, String reason) {
        return Optional.of(DashboardResponse.text(status, reason));
    }
}
