package dev.cordon.examples.crawler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jsoup.nodes.Document;

/** Finds the links to follow: those within the page's origin, without fragments, each in one spelling. */
final class Links {
    /** A URL becomes a task's unique key, which holds 2,048 bytes. */
    private static final int MAX_LENGTH = 2048;

    /** A percent escape, or a character that needs one. */
    private static final Pattern ESCAPABLE = Pattern.compile("%(\\p{XDigit}{2})|[^\\w.~!$&'()*+,;=:@/?-]");

    private static final Pattern UNRESERVED = Pattern.compile("[\\w.~-]");
    private static final Pattern ORIGIN_AND_TARGET = Pattern.compile("(?s)([^/?#]+://[^/?#]+)/?([^#]*).*");
    private static final HexFormat ESCAPES = HexFormat.of().withPrefix("%").withUpperCase();

    private Links() {}

    static List<URI> in(Document page) {
        URI url = URI.create(page.location());
        Stream<String> links = page.select("a[href], area[href], frame[src], iframe[src]").stream()
                .map(link -> link.absUrl(link.hasAttr("href") ? "href" : "src"));
        return links.flatMap(link -> parse(link).stream())
                .filter(link -> origin(link).equals(origin(url)))
                .map(link -> URI.create(url.resolve("/") + target(link).substring(1)))
                .filter(link -> link.toString().length() <= MAX_LENGTH)
                .distinct()
                .toList();
    }

    /** A redirect is a page with one link. */
    static List<URI> redirect(URI from, String location) {
        var page = new Document(from.toString());
        page.appendElement("a").attr("href", location);
        return in(page);
    }

    /** Pages hold links that browsers accept and {@link URI} does not, such as those with spaces. */
    private static Optional<URI> parse(String link) {
        var parts = ORIGIN_AND_TARGET.matcher(link);
        if (!parts.matches()) {
            return Optional.empty();
        }
        try {
            return Optional.of(new URI(parts.group(1) + "/" + escape(parts.group(2))).normalize());
        } catch (URISyntaxException notALink) {
            return Optional.empty();
        }
    }

    private static String escape(String target) {
        return ESCAPABLE.matcher(target).replaceAll(match -> {
            if (match.group(1) == null) {
                return ESCAPES.formatHex(match.group().getBytes(UTF_8));
            }
            String character = Character.toString(HexFormat.fromHexDigits(match.group(1)));
            return UNRESERVED.matcher(character).matches()
                    ? character
                    : match.group().toUpperCase(Locale.ROOT);
        });
    }

    private static String origin(URI url) {
        int usualPort = "https".equalsIgnoreCase(url.getScheme()) ? 443 : 80;
        int port = url.getPort() < 0 ? usualPort : url.getPort();
        return (url.getScheme() + "://" + url.getHost() + ":" + port).toLowerCase(Locale.ROOT);
    }

    private static String target(URI url) {
        return url.getRawPath() + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery());
    }
}
