package dev.cordon.cap;

import java.io.IOException;
import java.net.http.HttpResponse.BodySubscriber;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow.Subscription;

/** Fails a response without asking for any of its body. The outcome is settled, so later signals are ignored. */
public final class RefusedBody<T> implements BodySubscriber<T> {
    private final Download<T> body = new Download<>();

    public RefusedBody(IOException refusal) {
        body.completeExceptionally(refusal);
    }

    @Override
    public CompletionStage<T> getBody() {
        return body;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        body.cancelOnceHeard(subscription);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {}

    @Override
    public void onError(Throwable failure) {}

    @Override
    public void onComplete() {}
}
