package dev.cordon.console.web;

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

/** Decides whether a request may be served at all. */
record Guard(Settings settings) {
    static final String TOKEN = "cordon-token";

    private static final Set<String> LOCAL = Set.of("localhost", "127.0.0.1", "[::1]");
    private static final Pattern TOKEN_FORM = Pattern.compile("[0-9a-f]{32}");
    private static final Pattern IPV6 = Pattern.compile("\\[[0-9a-f.]*:[0-9a-f:.]*]");
    private static final SecureRandom RANDOM = new SecureRandom();

    /** Without a scheme, a port or a path, any of which people paste along. */
    static String hostName(String host) {
        return host.strip()
                .toLowerCase(Locale.ROOT)
                .replaceFirst("^https?://", "")
                .replaceFirst("(:\\d+)?/?$", "");
    }

    /** The token of this browser's forms, which its cookie repeats. So any node can check a form that another served. */
    static Optional<String> token(Request request) {
        return request.cookie(TOKEN).filter(TOKEN_FORM.asMatchPredicate());
    }

    static String newToken() {
        byte[] token = new byte[16];
        RANDOM.nextBytes(token);
        return HexFormat.of().formatHex(token);
    }

    Optional<Response> refusal(Request request) {
        if (!isOwnHost(request)) {
            return refuse(
                    403,
                    "This host name is not allowed. Add it to --allowed-hosts, or to cordon.dashboard.allowed-hosts.");
        }
        if (!isSignedIn(request)) {
            return refuse(401, "Sign in with the dashboard's password, under any user name.")
                    .map(response -> response.with("WWW-Authenticate", "Basic realm=\"Cordon\", charset=\"UTF-8\""));
        }
        if (Set.of("GET", "HEAD").contains(request.method())) {
            return Optional.empty();
        }
        if (!request.method().equals("POST")) {
            return refuse(405, "Only GET and POST are served.")
                    .map(response -> response.with("Allow", "GET, HEAD, POST"));
        }
        if (settings.readOnly()) {
            return refuse(403, "This dashboard is read-only.");
        }
        return isOwnForm(request)
                ? Optional.empty()
                : refuse(
                        403,
                        "This form did not come from the dashboard, or has expired. Reload the page and try again.");
    }

    /** A page elsewhere can point a name of its own at this address, and would then be let in as the same origin. */
    private boolean isOwnHost(Request request) {
        String host = hostName(request.header("Host").orElse(""));
        return LOCAL.contains(host)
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

    private boolean isSignedIn(Request request) {
        String password = settings.password();
        return password == null
                || request.header("Authorization")
                        .flatMap(Guard::basicPassword)
                        .filter(given -> same(given, password))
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

    /** The token alone is not enough, since a server on another port of this host can set the cookie. */
    private boolean isOwnForm(Request request) {
        boolean sameOrigin = request.header("Sec-Fetch-Site")
                .map("same-origin"::equals)
                .or(() -> request.header("Origin")
                        .map(origin -> origin.replaceFirst("^https?://", "")
                                .equalsIgnoreCase(request.header("Host").orElse(""))))
                .orElse(true);
        return sameOrigin
                && token(request)
                        .filter(token -> same(request.field(TOKEN).orElse(""), token))
                        .isPresent();
    }

    private static boolean same(String given, String secret) {
        return MessageDigest.isEqual(given.getBytes(UTF_8), secret.getBytes(UTF_8));
    }

    private static Optional<Response> refuse(int status, String reason) {
        return Optional.of(Response.text(status, reason));
    }
}
