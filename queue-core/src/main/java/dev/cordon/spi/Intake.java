package dev.cordon.spi;

import dev.cordon.Enqueued;
import java.util.List;

/** Takes in new tasks. */
public interface Intake {
    /** Stores all or none, with ids that rise in list order. Of tasks that share a kind and key, the first wins. */
    List<Enqueued> enqueue(List<NewTask> tasks);
}
