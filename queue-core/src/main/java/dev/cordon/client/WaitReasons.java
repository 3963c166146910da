package dev.cordon.client;

import dev.cordon.WaitReason;
import dev.cordon.WorkQueue;
import dev.cordon.spi.TaskQueries;
import java.util.List;

record WaitReasons(WorkQueue queue, TaskQueries queries) {
    List<WaitReason> of(long taskId) {
        throw new UnsupportedOperationException();
    }
}
