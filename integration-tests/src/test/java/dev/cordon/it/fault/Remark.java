package dev.cordon.it.fault;

import dev.cordon.Run;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What a handler says of itself in its process's log, which no fault of the database can touch. */
record Remark(Type type, long task, long serial, long pid, String idempotencyKey) {
    private static final Pattern LINE =
            Pattern.compile("remark (\\w+) task=(\\d+) serial=(-?\\d+) pid=(\\d+) key=([\\w-]+);");

    enum Type {
        STARTED,
        WORKED,
        /** The fence refused one of its writes. */
        REFUSED,
        HALTING,
        /** The handler has returned or thrown. */
        ENDED;

        void print(Run run, Chore chore) {
            System.out.println("remark " + this + " task=" + run.taskId() + " serial=" + chore.serial() + " pid="
                    + ProcessHandle.current().pid() + " key=" + run.idempotencyKey() + ";");
        }
    }

    static Stream<Remark> in(String log) {
        return LINE.matcher(log)
                .results()
                .map(line -> new Remark(
                        Type.valueOf(line.group(1)),
                        Long.parseLong(line.group(2)),
                        Long.parseLong(line.group(3)),
                        Long.parseLong(line.group(4)),
                        line.group(5)));
    }
}
