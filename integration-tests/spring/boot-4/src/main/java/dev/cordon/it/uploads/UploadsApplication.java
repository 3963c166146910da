package dev.cordon.it.uploads;

import dev.cordon.Run;
import dev.cordon.TaskKind;
import dev.cordon.WorkQueue;
import dev.cordon.sandbox.Sandbox;
import dev.cordon.spring.TaskHandler;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RestController;

/** Stores each upload in a file, and summarises it in the background. The web server and the worker share a JVM. */
@SpringBootApplication
@RestController
public class UploadsApplication {
    private final WorkQueue queue;
    private final Sandbox sandbox;
    private final Path folder;
    private final Map<Long, String> summaries = new ConcurrentHashMap<>();

    UploadsApplication(WorkQueue queue, Sandbox sandbox, @Value("${uploads.folder}") String folder) {
        this.queue = queue;
        this.sandbox = sandbox;
        this.folder = Path.of(folder);
    }

    public static void main(String[] args) {
        // A name of its own keeps these properties from the module's tests.
        System.setProperty("spring.config.name", "uploads");
        SpringApplication.run(UploadsApplication.class, args);
    }

    /** Returns the id of the task. */
    @PostMapping("/uploads/{kind:page|image|text}")
    long upload(@PathVariable String kind, InputStream body) throws IOException {
        Path file = folder.resolve(UUID.randomUUID().toString());
        Files.copy(body, file);
        return queue.enqueue(TaskKind.of(kind, Parsers.Upload.class).task(new Parsers.Upload(file.toString())))
                .id();
    }

    @GetMapping("/summaries/{task}")
    String summary(@PathVariable long task) {
        return summaries.getOrDefault(task, "");
    }

    @TaskHandler("page")
    void page(Parsers.Upload upload, Run run) throws IOException, InterruptedException {
        summaries.put(run.taskId(), sandbox.call(Parsers::title, upload));
    }

    @TaskHandler("image")
    void image(Parsers.Upload upload, Run run) throws IOException, InterruptedException {
        summaries.put(run.taskId(), sandbox.call(Parsers::size, upload));
    }

    @TaskHandler("text")
    void text(Parsers.Upload upload, Run run) throws IOException, InterruptedException {
        summaries.put(run.taskId(), sandbox.call(Parsers::lastWord, upload));
    }
}
