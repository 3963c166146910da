package dev.cordon;

import dev.cordon.sizecap.CappedBody;
import dev.cordon.sizecap.CappedStream;
import dev.cordon.sizecap.RefusedBody;
import dev.cordon.util.Require;
import dev.cordon.util.Units;
import java.io.InputStream;
import java.net.http.HttpResponse.BodyHandler;
import java.net.http.HttpResponse.ResponseInfo;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A limit on how much a handler takes in from outside, applied while the bytes arrive, so that one huge page cannot
 * fill the heap. An immutable value.
 *
 * <pre>{@code
 * String page = client.send(request, SizeCap.defaults().body(BodyHandlers.ofString())).body();
 * }</pre>
 *
 * <p>Content of exactly the cap passes whole. One byte more ends in a {@link SizeCapExceededException}, never in a
 * shortened result, and the source is closed. No byte past the cap is handed on.
 *
 * <p>A cap counts the bytes that pass through it. To bound compressed content, cap what comes out of the decompressor:
 * {@code cap.stream(new GZIPInputStream(in))}.
 */
public final class SizeCap {
    private static final SizeCap DEFAULTS = new SizeCap(5 * 1024 * 1024);
    private static final long UNKNOWN = -1;

    private final long bytes;

    private SizeCap(long bytes) {
        this.bytes = bytes;
    }

    /** 5 MiB. */
    public static SizeCap defaults() {
        return DEFAULTS;
    }

    /** A cap of at least one byte. */
    public static SizeCap of(long bytes) {
        return new SizeCap(Require.between("Size cap", bytes, 1, Long.MAX_VALUE));
    }

    /** The largest size that passes. */
    public long bytes() {
        return bytes;
    }

    /**
     * A view of {@code in} that throws {@link SizeCapExceededException} from the read that finds a byte past the cap,
     * and from every read after it. Skipped bytes count. Closing it closes {@code in}. It has no mark: wrap it in a
     * {@link java.io.BufferedInputStream} for that.
     */
    public InputStream stream(InputStream in) {
        return new CappedStream(Objects.requireNonNull(in, "Stream is null"), bytes, this::foundTooLarge);
    }

    /**
     * Like {@link #stream(InputStream)}, but refuses at once a source that declares itself too large. A smaller
     * declaration is not trusted.
     *
     * @param declaredLength in bytes; negative if unknown, as from {@link java.net.URLConnection#getContentLengthLong()}
     * @throws SizeCapExceededException if the declared length is over the cap; {@code in} is then closed, unread
     */
    public InputStream stream(InputStream in, long declaredLength) throws SizeCapExceededException {
        InputStream capped = stream(in);
        if (declaredLength > bytes) {
            throw CappedStream.closing(in, declaredTooLarge(declaredLength));
        }
        return capped;
    }

    /**
     * A body handler that passes at most the cap to {@code delegate}. Past it the download is cancelled, and a {@link
     * SizeCapExceededException} is in the cause chain of what {@code HttpClient.send} throws or, for a streamed body,
     * of what reading it throws. A delegate that writes a file leaves behind what it had written.
     *
     * <p>A {@code Content-Length} over the cap is refused without calling the delegate, unless the status is 204 or
     * 304, which have no body. A body handler cannot see the request's method, so do not cap {@code HEAD} requests.
     */
    public <T> BodyHandler<T> body(BodyHandler<T> delegate) {
        Objects.requireNonNull(delegate, "Body handler is null");
        return response -> {
            long declaredLength = declaredLength(response);
            return declaredLength > bytes
                    ? new RefusedBody<>(declaredTooLarge(declaredLength))
                    : new CappedBody<>(delegate.apply(response), bytes, this::foundTooLarge);
        };
    }

    private static long declaredLength(ResponseInfo response) {
        if (response.statusCode() == 204 || response.statusCode() == 304) {
            return UNKNOWN;
        }
        try {
            return response.headers().firstValueAsLong("Content-Length").orElse(UNKNOWN);
        } catch (NumberFormatException e) {
            return UNKNOWN;
        }
    }

    private SizeCapExceededException foundTooLarge() {
        return tooLarge("more than " + Units.size(bytes));
    }

    private SizeCapExceededException declaredTooLarge(long length) {
        return tooLarge("declared as " + Units.sizeOver(length, bytes));
    }

    private SizeCapExceededException tooLarge(String size) {
        return new SizeCapExceededException(
                "Content is %s; the limit is %s. Fetch less of it, or raise the limit with SizeCap.of(bytes)."
                        .formatted(size, Units.size(bytes)));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof SizeCap cap && cap.bytes == bytes;
    }

    @Override
    public int hashCode() {
        return Long.hashCode(bytes);
    }

    @Override
    public String toString() {
        return "SizeCap[" + Units.size(bytes) + "]";
    }
}
