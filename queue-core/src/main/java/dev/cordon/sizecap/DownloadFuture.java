package dev.cordon.sizecap;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow.Subscription;
import java.util.function.BiConsumer;

/**
 * The result of a capped download, which delays cancelling the download until the HTTP client listens for the result.
 *
 * <p>Over HTTP/2 the JDK's client answers a cancellation with an error of its own, "Stream 1 cancelled", and the first
 * error wins. It starts listening for the result on another thread, possibly after the body has begun to arrive. So a
 * refusal is certain to reach the caller only if the cancellation waits until the client listens.
 */
final class DownloadFuture<T> extends CompletableFuture<T> {
    private final CompletableFuture<Boolean> listenedTo = new CompletableFuture<>();

    @Override
    public CompletableFuture<T> whenComplete(BiConsumer<? super T, ? super Throwable> listener) {
        CompletableFuture<T> dependent = super.whenComplete(listener);
        listenedTo.complete(true);
        return dependent;
    }

    /** Call after completing this. The timeout is for a caller that listens by some other method. */
    @SuppressWarnings("FutureReturnValueIgnored") // Flow forbids cancel() to throw.
    void cancelOnceListenedTo(Subscription download) {
        listenedTo.completeOnTimeout(false, 1, SECONDS).thenRun(download::cancel);
    }
}
