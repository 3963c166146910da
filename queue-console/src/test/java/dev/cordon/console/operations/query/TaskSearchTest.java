package dev.cordon.console.operations.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.cordon.TaskKind;
import dev.cordon.TaskStatus;
import dev.cordon.testkit.TestQueue;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class TaskSearchTest {
    @Test
    void aSearchThatIsStoppedAndResumedMissesNothing() {
        TaskKind<String> kind = TaskKind.of("mail", String.class);
        Set<Long> matchingIds = Set.of(1L, 5000L, 5001L, 15_000L, 15_001L, 25_000L);
        try (TestQueue queue = TestQueue.inMemory()) {
            queue.enqueueAll(LongStream.rangeClosed(1, 25_000)
                    .mapToObj(id -> kind.task(matchingIds.contains(id) ? "match" : "other"))
                    .toList());
            TaskQuery query = new TaskQuery(List.of(), Set.of(), null, null, null, null, null, "match", false, null);

            List<List<Long>> pages = new ArrayList<>();
            for (OptionalLong next = OptionalLong.of(Long.MAX_VALUE); next.isPresent() && pages.size() < 10; ) {
                TaskSearch search = TaskSearch.of(queue, query, next.getAsLong(), 50, lowestId -> false);
                pages.add(search.tasks().stream().map(TaskStatus::id).toList());
                next = search.resumeBefore();
            }

            assertThat(pages).containsExactly(List.of(25_000L, 15_001L), List.of(15_000L, 5001L), List.of(5000L, 1L));
            assertThat(TaskSearch.of(queue, query, Long.MAX_VALUE, 3, lowestId -> true)
                            .resumeBefore())
                    .hasValue(15_000);
        }
    }
}
