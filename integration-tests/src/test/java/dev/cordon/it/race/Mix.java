package dev.cordon.it.race;

import java.util.List;
import java.util.Random;
import java.util.stream.Stream;

/**
 * The actions, endings and keys that one round uses. Each round leaves many actions out, so that those which remain
 * meet each other often.
 *
 * @param strict the values that {@link RacePayload#strict} may have
 * @param batches the batches that tasks may be added to
 */
record Mix(List<Action> actions, List<Ending> endings, List<Boolean> strict, List<String> keys, List<String> batches) {
    private static final List<Action> SOURCES = List.of(
            Action.REPLACE, Action.DEBOUNCE, Action.ENQUEUE_SEVERAL, Action.CREATE_BATCH, Action.DECLARE_SCHEDULE);

    static Mix random(Random random) {
        Action source = anyOf(SOURCES, random);
        List<Action> actions = Stream.concat(
                        Stream.of(source, source),
                        Stream.of(Action.values()).filter(action -> isChosen(action, source, random)))
                .toList();
        return new Mix(
                actions,
                Stream.generate(() -> anyOf(List.of(Ending.values()), random))
                        .limit(3)
                        .toList(),
                List.of(random.nextInt(3) == 0, random.nextInt(3) == 0),
                List.of("a", "b").subList(0, random.nextInt(1, 3)),
                actions.contains(Action.CREATE_BATCH) ? List.of("x", "y", "z") : List.of());
    }

    static <T> T anyOf(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    private static boolean isChosen(Action action, Action source, Random random) {
        return switch (action) {
            case CANCEL, RETRY, POSTPONE, DELETE -> random.nextBoolean();
            case CANCEL_BATCH -> source == Action.CREATE_BATCH && random.nextBoolean();
            case PAUSE_SCHEDULE, RESUME_SCHEDULE, TRIGGER_SCHEDULE, DELETE_SCHEDULE ->
                source == Action.DECLARE_SCHEDULE && random.nextInt(3) > 0;
            default -> random.nextInt(4) == 0;
        };
    }
}
