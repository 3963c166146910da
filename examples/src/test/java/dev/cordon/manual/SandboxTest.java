package dev.cordon.manual;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.PermanentFailure;
import dev.cordon.TaskKind;
import dev.cordon.TaskState;
import dev.cordon.WorkerBuilder;
import dev.cordon.sandbox.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** For docs/sandbox.md. */
class SandboxTest extends Snippets {
    static final TaskKind<Upload> EXTRACT = TaskKind.of("extract", Upload.class);

    private final Documents documents = new Documents();

    record Upload(long id, String file) {}

    record Text(String content) {}

    static final class Pdf {
        private Pdf() {}

        static Text extract(Upload upload) throws IOException {
            return new Text(Files.readString(Path.of(upload.file())));
        }
    }

    static final class Documents {
        final Map<Long, Text> saved = new HashMap<>();

        void save(long id, Text text) {
            saved.put(id, text);
        }
    }

    @Test
    void theResultIsSavedByTheWorker(@TempDir Path directory) throws IOException {
        Path file = Files.writeString(directory.resolve("upload"), "tea");
        WorkerBuilder worker = queue.worker();

        Sandbox sandbox = Sandbox.builder().heap("256m").processes(4).build();

        worker.handle(EXTRACT, (upload, run) -> {
            Text text = sandbox.call(Pdf::extract, upload); // a static method, run in a child JVM
            documents.save(upload.id(), text); // beans, connections and transactions stay here
        });

        try (sandbox) {
            worker.start();
            queue.enqueue(EXTRACT.task(new Upload(7, file.toString())));
            test.runDue();
        }

        assertThat(documents.saved).containsExactly(Map.entry(7L, new Text("tea")));
    }

    @Test
    void anExceptionIsCaughtByItsOwnType(@TempDir Path directory) {
        long id = queue.enqueue(
                        EXTRACT.task(new Upload(7, directory.resolve("missing").toString())))
                .id();

        try (Sandbox sandbox = Sandbox.builder().build()) {
            queue.worker()
                    .handle(EXTRACT, (upload, run) -> extract(sandbox, upload))
                    .start();
            test.runDue();
        }

        test.assertThat(id).is(TaskState.FAILED);
    }

    private void extract(Sandbox sandbox, Upload upload) throws Exception {
        try {
            documents.save(upload.id(), sandbox.call(Pdf::extract, upload));
        } catch (NoSuchFileException e) {
            throw new PermanentFailure("The upload was deleted", e);
        }
    }
}
