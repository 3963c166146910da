package dev.cordon.console.desk;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import dev.cordon.Death;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sets deaths side by side to show which tasks they share.
 *
 * @param deaths newest first
 * @param rows every task that one of them held, the likeliest killer first
 * @param hasOlder whether older deaths were left out
 */
public record Lineup(List<Death> deaths, List<Row> rows, boolean hasOlder) {
    private static final int NAMED = 5;

    /**
     * A task, and its part in the deaths.
     *
     * @param deaths how many of them held it
     * @param alone how many of those held nothing else, because it was isolated
     * @param culprit whether it was quarantined for one of them
     */
    public record Row(long id, String kind, int payloadBytes, int deaths, int alone, boolean culprit) {}

    /** The tasks of the latest death that is no one-off come first, so that an old crash loop does not hide a new one. */
    public static Lineup of(List<Death> newestFirst, int limit) {
        List<Death> deaths = newestFirst.stream().limit(limit).toList();
        List<Row> rows = deaths.stream()
                .flatMap(death -> death.tasks().stream())
                .collect(groupingBy(Death.HeldTask::id))
                .values()
                .stream()
                .map(held -> row(held, deaths))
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
        return new Lineup(
                deaths,
                rows.stream()
                        .sorted(likelihood.reversed().thenComparing(Row::id))
                        .toList(),
                newestFirst.size() > limit);
    }

    private static Row row(List<Death.HeldTask> held, List<Death> deaths) {
        Death.HeldTask task = held.get(0);
        return new Row(
                task.id(),
                task.kind(),
                task.payloadBytes(),
                held.size(),
                (int) held.stream().filter(Death.HeldTask::alone).count(),
                deaths.stream().anyMatch(death -> death.culprit().equals(OptionalLong.of(task.id()))));
    }

    public static Optional<Death.HeldTask> held(Death death, long task) {
        return death.tasks().stream().filter(held -> held.id() == task).findAny();
    }

    /** The tasks of one death, the likeliest killer first. */
    public List<Death.HeldTask> byLikelihood(Death death) {
        Map<Long, Death.HeldTask> tasks = death.tasks().stream().collect(toMap(Death.HeldTask::id, task -> task));
        return rows.stream()
                .flatMap(row -> Stream.ofNullable(tasks.get(row.id())))
                .toList();
    }

    /** The task that the evidence singles out, if it does. */
    public Optional<Row> prime() {
        return leaders().size() == 1 ? Optional.of(rows.get(0)) : Optional.empty();
    }

    public String verdict() {
        List<Row> leaders = leaders();
        if (leaders.isEmpty()) {
            return deaths.size() < 2
                    ? "One death points at no task."
                    : "No task was in more than one of these deaths. Look for kills from outside, a heap too small for the "
                            + "concurrency, or a kind that kills as a whole.";
        }
        Row first = leaders.get(0);
        if (leaders.size() > 1) {
            String ids = leaders.stream()
                    .limit(NAMED)
                    .map(row -> Long.toString(row.id()))
                    .collect(joining(", "));
            return "%s were in %s: %s%s. Running them alone tells them apart."
                    .formatted(
                            Words.count(leaders.size(), "task"),
                            share(first),
                            ids,
                            leaders.size() > NAMED ? " and others" : "");
        }
        return "Task %s (%s) was in %s%s.%s"
                .formatted(
                        first.id(),
                        first.kind(),
                        share(first),
                        first.alone() == 0 ? "" : ", and alone in " + first.alone(),
                        first.culprit() ? " Cordon named it the culprit." : "");
    }

    private String share(Row row) {
        if (row.deaths() < deaths.size()) {
            return "%s of %s %s deaths".formatted(row.deaths(), hasOlder ? "the latest" : "these", deaths.size());
        }
        return switch (deaths.size()) {
            case 1 -> "this death";
            case 2 -> "both deaths";
            default -> (hasOlder ? "all of the latest %s deaths" : "all %s deaths").formatted(deaths.size());
        };
    }

    private List<Row> leaders() {
        if (rows.isEmpty() || (rows.get(0).deaths() < 2 && !rows.get(0).culprit())) {
            return List.of();
        }
        Row first = rows.get(0);
        return first.culprit()
                ? List.of(first)
                : rows.stream()
                        .takeWhile(
                                row -> !row.culprit() && row.deaths() == first.deaths() && row.alone() == first.alone())
                        .toList();
    }
}
