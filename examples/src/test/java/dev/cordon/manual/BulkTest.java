package dev.cordon.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.Bulk;
import dev.cordon.BulkHandler;
import dev.cordon.BulkItem;
import dev.cordon.PermanentFailure;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** For docs/bulk.md. */
class BulkTest extends Snippets {
    record Document(String id) {}

    static final TaskKind<Document> INDEX = TaskKind.of("index", Document.class);

    final SearchIndex index = new SearchIndex();
    final Document good = new Document("good");
    final Document bad = new Document("bad");

    static final class SearchIndex {
        final List<List<Document>> requests = new ArrayList<>();

        Set<String> addAll(List<Document> documents) {
            requests.add(documents);
            return Set.of("bad");
        }

        void checkAccess(Document document) {
            if (document.id().equals("bad")) {
                throw new PermanentFailure("No access.");
            }
        }
    }

    @Test
    void aRejectedDocumentFailsAlone() {
        queue.enqueueAll(List.of(INDEX.task(good), INDEX.task(bad)));

        Bulk bulk = Bulk.of(100).maxWait(Duration.ofMillis(200)).maxBytes(5_000_000);
        queue.worker()
                .handleBulk(INDEX, bulk, items -> {
                    Set<String> rejected =
                            index.addAll(items.stream().map(BulkItem::payload).toList());
                    for (BulkItem<Document> item : items) {
                        if (rejected.contains(item.payload().id())) {
                            item.fail(new PermanentFailure("The index rejected it."));
                        }
                    }
                })
                .start();
        test.advance(bulk.maxWait());

        assertThat(index.requests).containsExactly(List.of(good, bad));
        test.assertThat(INDEX, good).is(TaskState.SUCCEEDED);
        test.assertThat(INDEX, bad).is(TaskState.FAILED);
    }

    @Test
    void aDocumentThatFailsItsCheckIsLeftOut() {
        queue.enqueueAll(List.of(INDEX.task(good), INDEX.task(bad)));

        BulkHandler<Document> checkFirst = items -> {
            List<Document> allowed = new ArrayList<>();
            for (BulkItem<Document> item : items) {
                if (item.process((document, run) -> index.checkAccess(document))) {
                    allowed.add(item.payload());
                }
            }
            index.addAll(allowed);
        };
        queue.worker().handleBulk(INDEX, Bulk.of(100), checkFirst).start();
        test.runDue();

        assertThat(index.requests).containsExactly(List.of(good));
        test.assertThat(INDEX, bad).is(TaskState.FAILED);
    }
}
