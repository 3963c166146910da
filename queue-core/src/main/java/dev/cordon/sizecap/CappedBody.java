package dev.cordon.sizecap;

import java.io.IOException;
import java.net.http.HttpResponse.BodySubscriber;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow.Subscription;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Passes a response body to another subscriber, and fails it above a size cap. Flow signals are serial, so it needs no
 * lock.
 */
public final class CappedBody<T> implements BodySubscriber<T> {
    private final long cap;
    private final Supplier<IOException> refusal;
    private final BodySubscriber<T> delegate;

    /** Separate from the delegate's result, since the delegate may ignore an error or turn it into a partial result. */
    private final DownloadFuture<T> body = new DownloadFuture<>();

    private @Nullable Subscription subscription;
    private long received;

    public CappedBody(BodySubscriber<T> delegate, long cap, Supplier<IOException> refusal) {
        this.cap = cap;
        this.refusal = refusal;
        this.delegate = delegate;
    }

    @Override
    public CompletionStage<T> getBody() {
        delegate.getBody().whenComplete((result, failure) -> {
            if (failure == null) {
                body.complete(result);
            } else {
                body.completeExceptionally(failure);
            }
        });
        return body;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        this.subscription = subscription;
        delegate.onSubscribe(subscription);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {
        if (exceeded()) {
            return;
        }
        for (ByteBuffer buffer : buffers) {
            received += buffer.remaining();
        }
        if (exceeded()) {
            refuse();
        } else {
            delegate.onNext(buffers);
        }
    }

    @Override
    public void onError(Throwable failure) {
        if (!exceeded()) {
            delegate.onError(failure);
        }
    }

    @Override
    public void onComplete() {
        if (!exceeded()) {
            delegate.onComplete();
        }
    }

    private boolean exceeded() {
        return received > cap;
    }

    private void refuse() {
        IOException tooLarge = refusal.get();
        try {
            body.completeExceptionally(tooLarge);
            delegate.onError(tooLarge);
        } finally {
            body.cancelOnceListenedTo(Objects.requireNonNull(subscription));
        }
    }
}
