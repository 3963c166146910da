package dev.cordon.spi;

import dev.cordon.Enqueued;
import java.util.List;

/** Takes in new tasks. */
public interface Intake {
    /** Stores all or none, with ids that rise in list order. Tasks that share a key count as enqueued one after another. */
    List<Enqueued> enqueue(List<NewTask> tasks);
}
