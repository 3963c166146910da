package dev.cordon.examples.crawler;

import dev.cordon.SizeCap;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpHeaders;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.charset.Charset;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;

/** Reads HTML from HTTP responses. */
final class Html {
    private static final Pattern TYPE = Pattern.compile("(?i)\\s*(text/html|application/xhtml\\+xml)\\s*(;.*)?");
    private static final Pattern CHARSET = Pattern.compile("(?i)charset=\"?([a-z0-9][\\w.:-]*)");

    private Html() {}

    /** Applies the cap while the bytes arrive. Anything but HTML is not downloaded, and comes back empty. */
    static BodyHandler<byte[]> bodyUpTo(SizeCap cap) {
        BodyHandler<byte[]> capped = cap.body(BodyHandlers.ofByteArray());
        return response -> isDeclaredBy(response.headers())
                ? capped.apply(response)
                : BodySubscribers.mapping(BodySubscribers.ofInputStream(), Html::abandon);
    }

    static boolean isDeclaredBy(HttpHeaders headers) {
        return TYPE.matcher(contentType(headers)).matches();
    }

    /** Where the headers name no known encoding, jsoup looks for one in the page. */
    static Document parse(HttpResponse<byte[]> response) throws IOException {
        Matcher declared = CHARSET.matcher(contentType(response.headers()));
        String charset = declared.find() && Charset.isSupported(declared.group(1)) ? declared.group(1) : null;
        return Jsoup.parse(
                new ByteArrayInputStream(response.body()),
                charset,
                response.uri().toString());
    }

    private static String contentType(HttpHeaders headers) {
        return headers.firstValue("Content-Type").orElse("");
    }

    private static byte[] abandon(InputStream body) {
        try (body) {
            return new byte[0];
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
