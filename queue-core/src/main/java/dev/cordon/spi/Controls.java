package dev.cordon.spi;

import dev.cordon.Changes;
import java.util.Optional;
import java.util.function.Function;

/** What an operator changes. Running tasks are passed over, and many tasks may be changed in several steps. */
public interface Controls {
    /** Moves each matching task as the rule says. A failed task stays if another task has taken its key. */
    Changes move(TaskFilter filter, Function<Entry, Optional<Move>> rule);

    long delete(TaskFilter filter);

    /** Gives a kind that is on trial a {@linkplain KindStanding#CLEAN clean} standing, and tells whether it was. */
    boolean reopen(String kind);
}
