package dev.cordon;

import dev.cordon.util.Require;

/** How far a task's work is, in units of its handler's choosing. A total of 0 means that it is not known. */
public record Progress(long done, long total) {
    public Progress {
        Require.between("done", done, 0, Long.MAX_VALUE);
        Require.between("total", total, 0, Long.MAX_VALUE);
    }
}
