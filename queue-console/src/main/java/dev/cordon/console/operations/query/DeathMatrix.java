package dev.cordon.console.operations.query;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.cordon.Death;
import dev.cordon.console.text.Formats;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Compares deaths to show which tasks they have in common.
 *
 * @param deaths newest first
 * @param rows every task that was in one of the deaths, the likeliest killer first
 * @param hasOlder whether they are the latest deaths, and older ones were left out
 */
public record DeathMatrix(List<Death> deaths, List<Row> rows, boolean hasOlder) {
    private static final int MAX_IDS_LISTED = 5;

    /** A task that was in none of this many of the latest deaths is not blamed. */
    private static final int RECENT = 3;

    /**
     * One task, and the deaths that it was in. The components are the JSON fields of {@code likelyKiller} in
     * {@code cordon doctor}.
     *
     * @param deaths how many of the deaths it was in
     * @param alone in how many of those it ran in isolation
     * @param culprit whether it was quarantined for one of them
     */
    public record Row(long id, String kind, int payloadBytes, int deaths, int alone, boolean culprit) {}

    /**
     * Builds the matrix. Of the tasks that were in several deaths, those in the latest such death rank first, so that
     * an old crash loop does not hide a new one.
     */
    public static DeathMatrix of(List<Death> newestFirst, int limit) {
        List<Death> deaths = newestFirst.stream().limit(limit).toList();
        List<Row> rows = deaths.stream()
                .flatMap(death -> death.tasks().stream())
                .collect(groupingBy(Death.HeldTask::id))
                .values()
                .stream()
                .map(entries -> row(entries, deaths))
                .toList();
        Set<Long> repeated =
                rows.stream().filter(row -> row.deaths() > 1).map(Row::id).collect(Collectors.toSet());
        Set<Long> current = deaths.stream()
                .map(death -> death.tasks().stream()
                        .map(Death.HeldTask::id)
                        .filter(repeated::contains)
                        .collect(Collectors.toSet()))
                .filter(ids -> !ids.isEmpty())
                .findFirst()
                .orElse(Set.of());
        Comparator<Row> likelihood = Comparator.<Row, Boolean>comparing(row -> current.contains(row.id()))
                .thenComparing(Row::culprit)
                .thenComparing(Row::deaths)
                .thenComparing(Row::alone)
                .thenComparing(Row::payloadBytes);
        return new DeathMatrix(
                deaths,
                rows.stream()
                        .sorted(likelihood.reversed().thenComparing(Row::id))
                        .toList(),
                newestFirst.size() > limit);
    }

    /** Compares the deaths of one page. */
    public static DeathMatrix of(ListPage<Death> page) {
        return ofPage(page.items(), page.previous().isEmpty() && page.next().isPresent());
    }

    /** Returns the matrix of one page, which may be the first of several. */
    public static DeathMatrix ofPage(List<Death> newestFirst, boolean firstOfSeveral) {
        DeathMatrix matrix = of(newestFirst, newestFirst.size());
        return new DeathMatrix(matrix.deaths, matrix.rows, firstOfSeveral);
    }

    private static Row row(List<Death.HeldTask> entries, List<Death> deaths) {
        Death.HeldTask task = entries.get(0);
        return new Row(
                task.id(),
                task.kind(),
                task.payloadBytes(),
                entries.size(),
                (int) entries.stream().filter(Death.HeldTask::alone).count(),
                deaths.stream().anyMatch(death -> death.culprit().equals(OptionalLong.of(task.id()))));
    }

    public static Optional<Death.HeldTask> findTask(Death death, long task) {
        return death.tasks().stream().filter(entry -> entry.id() == task).findAny();
    }

    /** Returns the tasks of one death, the likeliest killer first. */
    public List<Death.HeldTask> byLikelihood(Death death) {
        Map<Long, Death.HeldTask> tasks = death.tasks().stream().collect(toMap(Death.HeldTask::id, task -> task));
        return rows.stream()
                .flatMap(row -> Stream.ofNullable(tasks.get(row.id())))
                .toList();
    }

    /**
     * Returns the one task that most likely caused the deaths. Empty if there is none, or a tie. The culprit of earlier
     * deaths is not blamed for later ones.
     */
    public Optional<Row> likelyKiller() {
        List<Row> candidates = unexplained().orElse(this).topCandidates();
        return candidates.size() == 1 ? Optional.of(candidates.get(0)) : Optional.empty();
    }

    /** Returns the likely killer only if it was in the latest death. */
    public Optional<Row> killerOfLatest() {
        return likelyKiller().filter(row -> findTask(deaths.get(0), row.id()).isPresent());
    }

    public String summary() {
        return unexplained()
                .map(rest -> "A culprit is known for %s, but not for the other %s. Of those: %s"
                        .formatted(
                                Formats.count(deaths.size() - rest.deaths.size(), "death"),
                                rest.deaths.size(),
                                rest.describeCandidates()))
                .orElseGet(this::describeCandidates);
    }

    /** Compares only the deaths with no culprit, if the latest is one of them and others have a culprit. */
    private Optional<DeathMatrix> unexplained() {
        List<Death> rest =
                deaths.stream().filter(death -> death.culprit().isEmpty()).toList();
        return rest.size() == deaths.size() || deaths.get(0).culprit().isPresent()
                ? Optional.empty()
                : Optional.of(of(rest, rest.size()));
    }

    private String describeCandidates() {
        List<Row> candidates = topCandidates();
        if (candidates.isEmpty()) {
            String compared = rows.stream().anyMatch(row -> row.deaths() > 1) ? "the latest " + RECENT : "these";
            return deaths.size() < 2
                    ? "One death is not enough to identify a task."
                    : "No task was in more than one of " + compared
                            + " deaths. Look for kills from outside, a heap too small for the "
                            + "concurrency, or a kind whose tasks all kill workers.";
        }
        Row first = candidates.get(0);
        if (candidates.size() > 1) {
            String ids = candidates.stream()
                    .limit(MAX_IDS_LISTED)
                    .map(row -> Long.toString(row.id()))
                    .collect(joining(", "));
            return "%s were in %s: %s%s. Running them alone tells them apart."
                    .formatted(
                            Formats.count(candidates.size(), "task"),
                            describeDeaths(first),
                            ids,
                            candidates.size() > MAX_IDS_LISTED ? " and others" : "");
        }
        return "Task %s (%s) was in %s%s.%s"
                .formatted(
                        first.id(),
                        first.kind(),
                        describeDeaths(first),
                        first.alone() == 0 ? "" : ", and alone in " + first.alone(),
                        first.culprit() ? " Cordon named it the culprit." : "");
    }

    private String describeDeaths(Row row) {
        if (row.deaths() < deaths.size()) {
            return "%s of %s %s deaths".formatted(row.deaths(), hasOlder ? "the latest" : "these", deaths.size());
        }
        return switch (deaths.size()) {
            case 1 -> "this death";
            case 2 -> "both deaths";
            default -> (hasOlder ? "all of the latest %s deaths" : "all %s deaths").formatted(deaths.size());
        };
    }

    private List<Row> topCandidates() {
        if (!deaths.isEmpty() && deaths.get(0).culprit().isPresent()) {
            return rows.stream()
                    .filter(row -> row.id() == deaths.get(0).culprit().getAsLong())
                    .toList();
        }
        List<Row> repeated = rows.stream()
                .filter(row -> row.deaths() > 1)
                .filter(row -> deaths.stream()
                        .limit(RECENT)
                        .anyMatch(death -> findTask(death, row.id()).isPresent()))
                .toList();
        return repeated.stream()
                .takeWhile(row -> row.deaths() == repeated.get(0).deaths()
                        && row.alone() == repeated.get(0).alone())
                .toList();
    }
}
