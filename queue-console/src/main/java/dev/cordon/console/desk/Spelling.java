package dev.cordon.console.desk;

import dev.cordon.KindStatus;
import dev.cordon.WorkQueue;
import dev.cordon.Workload;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Any name is a valid kind or queue, so a slip of the finger would pass unseen. Each method gives a sentence to append, or "". */
public final class Spelling {
    private Spelling() {}

    public static String doubt(WorkQueue queue, TaskQuery query) {
        return doubtKind(queue, query.kind()) + doubtQueue(queue, query.queue());
    }

    static String doubtKind(WorkQueue queue, @Nullable String name) {
        return doubt(queue, "kind", name, KindStatus::name, Workload::kind);
    }

    static String doubtQueue(WorkQueue queue, @Nullable String name) {
        return doubt(queue, "queue", name, KindStatus::queue, Workload::queue);
    }

    private static String doubt(
            WorkQueue queue,
            String noun,
            @Nullable String name,
            Function<KindStatus, String> handled,
            Function<Workload, String> used) {
        return name == null
                        || queue.kinds().stream().map(handled).anyMatch(name::equals)
                        || queue.overview().workloads().stream().map(used).anyMatch(name::equals)
                ? ""
                : " No task or worker has used %s %s: check its spelling.".formatted(noun, Words.quoted(name));
    }
}
