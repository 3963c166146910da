package dev.cordon.console.operations.query;

import dev.cordon.KindStatus;
import dev.cordon.WorkQueue;
import dev.cordon.Workload;
import dev.cordon.console.text.Formats;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Warns about a kind or queue that nothing has used. Any name is valid, so a typo would otherwise go unnoticed. Each
 * method returns a sentence to append, or "".
 */
public final class SpellingHints {
    private SpellingHints() {}

    public static String forQuery(WorkQueue queue, TaskQuery query) {
        return forKind(queue, query.kind()) + forQueue(queue, query.queue());
    }

    public static String forKind(WorkQueue queue, @Nullable String name) {
        return hint(queue, "kind", name, KindStatus::name, Workload::kind);
    }

    public static String forQueue(WorkQueue queue, @Nullable String name) {
        return hint(queue, "queue", name, KindStatus::queue, Workload::queue);
    }

    private static String hint(
            WorkQueue queue,
            String noun,
            @Nullable String name,
            Function<KindStatus, String> nameInKind,
            Function<Workload, String> nameInWorkload) {
        return name == null
                        || queue.kinds().stream().map(nameInKind).anyMatch(name::equals)
                        || queue.overview().workloads().stream()
                                .map(nameInWorkload)
                                .anyMatch(name::equals)
                ? ""
                : " No task or worker has used %s %s: check its spelling.".formatted(noun, Formats.quoted(name));
    }
}
