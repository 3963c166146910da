package dev.cordon.console.cli.shared;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A database URL, parsed from the JDBC form or from the form that psql accepts.
 *
 * @param location the hosts and the database, without credentials
 */
public record DatabaseUrl(String jdbc, String location) {
    private static final String HOST = "(?:[\\w.-]+|\\[[0-9A-Fa-f:.]+])(?::\\d{1,5})?";

    /** The credentials end at the first {@code @} that an address follows, so a pasted password needs no escapes. */
    private static final Pattern URL = Pattern.compile(
            "(?<jdbc>jdbc:)?postgres(?:ql)?://(?:(?<user>[^:/?]*?)(?::(?<password>.*?))?@)??" + "(?<hosts>" + HOST
                    + "(?:," + HOST + ")*)?(?:/(?<database>[^?@/]*))?(?:\\?(?<query>(?:\\w+=.*)?))?",
            Pattern.CASE_INSENSITIVE);

    private static final Pattern SHORT_JDBC = Pattern.compile("jdbc:postgresql:(?!//)");
    private static final Pattern PASSWORD_SETTING = Pattern.compile("[?&]password=");
    private static final Map<String, String> JDBC_NAMES =
            Map.of("connect_timeout", "connectTimeout", "application_name", "ApplicationName");

    /** Uses the fallback password if the URL has none. */
    static DatabaseUrl parse(String text, @Nullable String fallbackPassword) {
        String unquoted = text.strip().replaceFirst("^([\"'])(.*)\\1$", "$2");
        Matcher url = URL.matcher(SHORT_JDBC.matcher(unquoted).replaceFirst("jdbc:postgresql://localhost/"));
        if (unquoted.startsWith("jdbc:") && !(url.matches() && url.group("user") != null)) {
            return withFallbackPassword(
                    unquoted, url.matches() ? location(url) : locationOfOtherDriver(unquoted), fallbackPassword);
        }
        if (!url.matches()) {
            throw new IllegalArgumentException(
                    "The database URL is not valid. Write it as postgres://user@host:5432/database "
                            + "or jdbc:postgresql://host:5432/database?user=name");
        }
        Map<String, String> settings = new LinkedHashMap<>();
        if (fallbackPassword != null) {
            settings.put("password", URLEncoder.encode(fallbackPassword, UTF_8));
        }
        for (String part : List.of("user", "password")) {
            group(url, part).ifPresent(value -> settings.put(part, encodeForDriver(value)));
        }
        boolean isJdbc = url.group("jdbc") != null;
        for (String setting : group(url, "query").orElse("").split("&", -1)) {
            String[] pair = setting.split("=", 2);
            if (pair.length == 2) {
                settings.put(JDBC_NAMES.getOrDefault(pair[0], pair[0]), isJdbc ? pair[1] : encodeForDriver(pair[1]));
            } else if (!setting.isEmpty()) {
                settings.put(setting, "");
            }
        }
        String place = location(url);
        String query = settings.entrySet().stream()
                .map(setting -> setting.getKey() + "=" + setting.getValue())
                .collect(joining("&"));
        return new DatabaseUrl("jdbc:postgresql://" + place + "?" + query, place);
    }

    /**
     * Changes nothing else: only the driver knows what a JDBC URL may contain, so {@link #parse} rewrites one only if
     * it has credentials before the host.
     */
    private static DatabaseUrl withFallbackPassword(String jdbc, String place, @Nullable String fallbackPassword) {
        if (fallbackPassword == null || PASSWORD_SETTING.matcher(jdbc).find()) {
            return new DatabaseUrl(jdbc, place);
        }
        String separator = jdbc.contains("?") ? "&" : "?";
        return new DatabaseUrl(jdbc + separator + "password=" + URLEncoder.encode(fallbackPassword, UTF_8), place);
    }

    private static String location(Matcher url) {
        return group(url, "hosts").orElse("localhost") + "/"
                + group(url, "database").orElse("");
    }

    /** Returns the address, without the driver's prefix or anything that may be a secret. */
    private static String locationOfOtherDriver(String jdbc) {
        return jdbc.replaceFirst("(?s)[?;].*", "").replaceFirst("(?s)^(.*@|[^/]*//)", "");
    }

    /** Masks the passwords in a message, which may quote the user's input. */
    public static String withoutPasswords(String text) {
        return text.replaceAll("(?is)(://[^:/]*:).*@", "$1***@").replaceAll("(?i)(password=)[^&]*", "$1***");
    }

    private static Optional<String> group(Matcher url, String name) {
        return Optional.ofNullable(url.group(name)).filter(value -> !value.isEmpty());
    }

    /** The driver reads a plus as a space, and refuses a percent sign that begins no escape. */
    private static String encodeForDriver(String value) {
        String escaped = value.replaceAll("%(?![0-9A-Fa-f]{2})", "%25").replace("+", "%2B");
        return URLEncoder.encode(URLDecoder.decode(escaped, UTF_8), UTF_8);
    }

    @Override
    public String toString() {
        return location;
    }
}
