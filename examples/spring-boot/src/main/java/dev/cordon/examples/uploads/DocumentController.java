package dev.cordon.examples.uploads;

import dev.cordon.WorkQueue;
import java.util.Optional;
import org.springframework.http.HttpStatus;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

@RestController
class DocumentController {
    /** The report is the task's result, so it is kept as long as the task. */
    record View(String status, Optional<UploadPipeline.Report> report) {}

    private final Documents documents;
    private final WorkQueue queue;

    DocumentController(Documents documents, WorkQueue queue) {
        this.documents = documents;
        this.queue = queue;
    }

    /** The document and its task are both stored, or neither is. */
    @Transactional
    @PostMapping("/documents")
    long upload(@RequestBody byte[] content) {
        long id = documents.add(content);
        documents.setTask(
                id,
                queue.enqueue(UploadPipeline.PROCESS.task(new UploadPipeline.Upload(id)))
                        .id());
        return id;
    }

    @PostMapping("/documents/{id}/approval")
    void decide(@PathVariable long id, @RequestBody boolean approved) {
        if (!queue.signal(find(id).taskId(), UploadPipeline.APPROVAL, approved)) {
            throw new ResponseStatusException(HttpStatus.CONFLICT, "The work on this document has ended.");
        }
    }

    @GetMapping("/documents/{id}")
    View view(@PathVariable long id) {
        Documents.Document document = find(id);
        return new View(document.status(), queue.result(document.taskId(), UploadPipeline.PROCESS));
    }

    private Documents.Document find(long id) {
        return documents.find(id).orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
    }
}
