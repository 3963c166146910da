package dev.cordon.examples.uploads;

import dev.cordon.PermanentFailure;
import dev.cordon.ResultKind;
import dev.cordon.Run;
import dev.cordon.Signal;
import dev.cordon.TaskKind;
import dev.cordon.TypeOf;
import dev.cordon.sandbox.Sandbox;
import dev.cordon.spring.TaskHandler;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.StringTokenizer;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.stereotype.Service;
import org.springframework.web.client.RestClient;

@Service
class UploadPipeline {
    record Upload(long document) {}

    record Report(long document, int pages, int words) {}

    static final ResultKind<Upload, Report> PROCESS = TaskKind.of("process", Upload.class)
            .timeout(Duration.ofMinutes(1))
            .cleanUpWith(TaskKind.of("mark-failed", Upload.class))
            .returning(Report.class);
    static final ResultKind<String, Integer> COUNT_WORDS =
            TaskKind.of("count-words", String.class).returning(Integer.class);
    static final Signal<Boolean> APPROVAL = Signal.of("approval", Boolean.class);

    private final Documents documents;
    private final Sandbox sandbox;
    private final RestClient webhook;

    UploadPipeline(Documents documents, Sandbox sandbox, @Value("${uploads.webhook}") URI webhook) {
        this.documents = documents;
        this.sandbox = sandbox;
        this.webhook = RestClient.create(webhook);
    }

    @TaskHandler("process")
    Report process(Upload upload, Run run) throws Exception {
        long id = upload.document();
        List<String> pages = run.step(
                "extract",
                new TypeOf<List<String>>() {},
                () -> sandbox.call(PageExtractor::extract, documents.content(id)));
        List<Integer> words = run.start(
                        "count", pages.stream().map(COUNT_WORDS::task).toList())
                .awaitResults(COUNT_WORDS);
        if (!run.await(APPROVAL, Duration.ofDays(3)).orElse(false)) {
            throw new PermanentFailure("The document was not approved.");
        }
        Report report = new Report(
                id, pages.size(), words.stream().mapToInt(count -> count).sum());
        run.step(
                "notify",
                () -> webhook.post()
                        .header("Idempotency-Key", run.idempotencyKey())
                        .body(report)
                        .retrieve()
                        .toBodilessEntity());
        documents.setStatus(id, "published");
        return report;
    }

    @TaskHandler("count-words")
    int countWords(String page) {
        return new StringTokenizer(page).countTokens();
    }

    /** Runs if the process task fails for good, expires or is cancelled. */
    @TaskHandler("mark-failed")
    void markFailed(Upload upload) {
        documents.setStatus(upload.document(), "failed");
    }
}
