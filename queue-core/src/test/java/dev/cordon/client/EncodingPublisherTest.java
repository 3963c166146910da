package dev.cordon.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.cordon.Enqueued;
import dev.cordon.EnqueuedBatch;
import dev.cordon.JacksonCodec;
import dev.cordon.PayloadTooLargeException;
import dev.cordon.Publisher;
import dev.cordon.TaskKind;
import dev.cordon.encoding.Encoder;
import dev.cordon.spi.ClientStore;
import dev.cordon.spi.Enqueuer;
import dev.cordon.spi.Monitor;
import dev.cordon.spi.task.NewTask;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.Test;

class EncodingPublisherTest {
    private static final TaskKind<String> AUDIT = TaskKind.of("audit", String.class);

    private final List<NewTask> stored = new ArrayList<>();
    private final Enqueuer enqueuer = (batch, tasks) -> {
        stored.addAll(tasks);
        return new EnqueuedBatch(true, Collections.nCopies(tasks.size(), new Enqueued(1, Enqueued.Outcome.ADDED)));
    };
    private final ClientStore store = (ClientStore) Proxy.newProxyInstance(
            ClientStore.class.getClassLoader(),
            new Class<?>[] {ClientStore.class},
            (proxy, method, arguments) -> enqueuer);
    private final Publisher publisher = new EncodingPublisher(store, new Encoder(new JacksonCodec()), new Monitor() {});

    record Lines(List<String> lines) {}

    @Test
    void aRefusalGivesTheSizeTheLimitAndTheRemedy() {
        assertThatThrownBy(() -> publisher.enqueue(AUDIT.task("x".repeat(3_450_000))))
                .isInstanceOf(PayloadTooLargeException.class)
                .hasMessage("Payload of \"audit\" is 3.45 MB; the limit is 1 MiB. "
                        + "Enqueue a reference or a diff, or raise maxPayloadBytes on the kind.");
    }

    @Test
    void theCapIsExactAndCountsBytes() {
        TaskKind<String> tiny = AUDIT.maxPayloadBytes(10);
        publisher.enqueue(tiny.task("éééé"));

        assertThatThrownBy(() -> publisher.enqueue(tiny.task("éééé!"))).hasMessageContaining("is 11 bytes");
        assertThat(stored)
                .singleElement()
                .satisfies(task -> assertThat(task.payload()).hasSize(10));
    }

    @Test
    void aPayloadThatNoHeapCouldHoldIsStoppedWhileItIsEncoded() {
        Lines terabytes = new Lines(Collections.nCopies(Integer.MAX_VALUE, "x".repeat(1000)));

        assertThatThrownBy(() ->
                        publisher.enqueue(TaskKind.of("lines", Lines.class).task(terabytes)))
                .isInstanceOf(PayloadTooLargeException.class)
                .hasMessageContaining("is over 32 MiB");
    }

    @Test
    void aPayloadThatCannotBeEncodedNamesItsKind() {
        assertThatThrownBy(
                        () -> publisher.enqueue(TaskKind.of("odd", Object.class).task(new Object())))
                .hasMessageStartingWith("Payload of \"odd\" cannot be encoded");
    }

    @Test
    void aCallPastItsLimitsStoresNothing() {
        assertThatThrownBy(() -> publisher.enqueueAll(Collections.nCopies(1_000_001, AUDIT.task("x"))))
                .hasMessageContaining("1000000");
        assertThatThrownBy(() -> publisher.enqueueAll(Collections.nCopies(300, AUDIT.task("x".repeat(1_000_000)))))
                .hasMessageContaining("256 MiB");
        assertThat(stored).isEmpty();
    }
}
