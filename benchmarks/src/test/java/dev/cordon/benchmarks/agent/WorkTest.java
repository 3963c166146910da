package dev.cordon.benchmarks.agent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class WorkTest {
    private static final Work MIXTURE = Work.mixture(
            Work.of(Setting.KINDS, 3).with(Setting.SHARE, 2),
            Work.of(Setting.KINDS, 2).with(Setting.PAYLOAD_BYTES, 500));

    @Test
    void itReachesAnAgentAsOneWord() {
        String word = Json.write(MIXTURE);

        assertThat(word).doesNotContainAnyWhitespaces();
        assertThat(Json.read(word, Work.class)).isEqualTo(MIXTURE);
    }

    @Test
    void theTasksOfAMixtureAreOfAllItsKindsAndHaveThePayloadsOfTheirGroups() {
        List<TaskSource.PlannedTask> tasks = new TaskSource(MIXTURE).next(1000);

        assertThat(tasks.stream()
                        .map(task -> task.kind().name() + " "
                                + task.payload().padding().length()))
                .containsOnly("kind-0-0 60", "kind-0-1 60", "kind-0-2 60", "kind-1-0 500", "kind-1-1 500");
        assertThat(tasks).extracting(TaskSource.PlannedTask::number).doesNotHaveDuplicates();
    }
}
