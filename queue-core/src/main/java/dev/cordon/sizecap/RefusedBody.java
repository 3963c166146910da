package dev.cordon.sizecap;

import java.io.IOException;
import java.net.http.HttpResponse.BodySubscriber;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow.Subscription;

/** Fails a response without asking for any of its body. The result is already complete, so later signals are ignored. */
public final class RefusedBody<T> implements BodySubscriber<T> {
    private final DownloadFuture<T> body = new DownloadFuture<>();

    public RefusedBody(IOException refusal) {
        body.completeExceptionally(refusal);
    }

    @Override
    public CompletionStage<T> getBody() {
        return body;
    }

    @Override
    public void onSubscribe(Subscription subscription) {
        body.cancelOnceListenedTo(subscription);
    }

    @Override
    public void onNext(List<ByteBuffer> buffers) {}

    @Override
    public void onError(Throwable failure) {}

    @Override
    public void onComplete() {}
}
