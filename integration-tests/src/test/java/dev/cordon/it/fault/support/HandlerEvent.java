package dev.cordon.it.fault.support;

import dev.cordon.Run;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** An event that a handler prints to its process's log, which no fault of the database affects. */
public record HandlerEvent(Type type, long task, long serial, long pid, String idempotencyKey) {
    private static final Pattern LINE =
            Pattern.compile("handler (\\w+) task=(\\d+) serial=(-?\\d+) pid=(\\d+) key=([\\w-]+);");

    public enum Type {
        STARTED,
        WORKED,
        /** The fence refused one of its writes. */
        REFUSED,
        HALTING,
        /** The handler has returned or thrown. */
        ENDED;

        void print(Run run, DrillPayload payload) {
            System.out.println("handler " + this + " task=" + run.taskId() + " serial=" + payload.serial() + " pid="
                    + ProcessHandle.current().pid() + " key=" + run.idempotencyKey() + ";");
        }
    }

    static Stream<HandlerEvent> in(String log) {
        return LINE.matcher(log)
                .results()
                .map(line -> new HandlerEvent(
                        Type.valueOf(line.group(1)),
                        Long.parseLong(line.group(2)),
                        Long.parseLong(line.group(3)),
                        Long.parseLong(line.group(4)),
                        line.group(5)));
    }
}
