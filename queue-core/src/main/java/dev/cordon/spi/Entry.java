package dev.cordon.spi;

import dev.cordon.TaskState;
import java.time.Duration;

/**
 * A task as policies see it.
 *
 * @param lane the lane that it waits in or was claimed from
 * @param dueIn negative once it is due
 */
public record Entry(
        long id,
        String queue,
        String kind,
        int payloadBytes,
        TaskState state,
        Lane lane,
        Duration dueIn,
        Standing standing) {}
