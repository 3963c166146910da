package dev.cordon.it.containment;

import dev.cordon.Run;
import dev.cordon.TaskKind;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import javax.sql.DataSource;

/** The payload of every drill's tasks, and what a handler does with it. */
record DrillJob(Act act, int millis, String text, List<Map<String, String>> rows) {
    static final TaskKind<DrillJob> WORK = TaskKind.of("work", DrillJob.class).maxPayloadBytes(16 << 20);
    static final TaskKind<DrillJob> OTHER = TaskKind.of("other", DrillJob.class);

    enum Act {
        RETURN,
        HOLD_16_MIB,
        FILL_HEAP,
        KILL_9,
        CALL_EXIT,
        CALL_EXIT_ELSEWHERE,
        LEAK,
        LEAK_DIRECT_BUFFERS,
        USE_DIRECT_BUFFER,
        OVERSIZE_ARRAY,
        KEEP_HEAP_NEARLY_FULL,
        BACKTRACK,
        COMPLETE_AND_FILL_HEAP
    }

    private static final List<long[]> leaked = new ArrayList<>();
    private static final List<ByteBuffer> leakedBuffers = new ArrayList<>();

    static DrillJob healthy(int millis) {
        return new DrillJob(Act.RETURN, millis, "", List.of());
    }

    static DrillJob killer(Act act) {
        return new DrillJob(act, 50, "", List.of());
    }

    /** Harmless alone. */
    static DrillJob memoryIntensive(int millis) {
        return new DrillJob(Act.HOLD_16_MIB, millis, "", List.of());
    }

    static DrillJob large(int bytes, int millis) {
        return new DrillJob(Act.RETURN, millis, "x".repeat(bytes), List.of());
    }

    /** 12 MB of JSON that decodes to four million maps. Its handler would be harmless. */
    static DrillJob lethalToDecode() {
        return new DrillJob(Act.RETURN, 0, "", Collections.nCopies(4_000_000, Map.of()));
    }

    void perform(Run run, DataSource pool) throws Exception {
        System.out.printf("started %s at %s%n", run.taskId(), System.currentTimeMillis());
        byte[][] held = new byte[act == Act.HOLD_16_MIB ? 256 : 0][64 * 1024];
        Thread.sleep(millis);
        switch (act) {
            case RETURN -> System.out.printf("finished %s with %s characters%n", run.taskId(), text.length());
            case HOLD_16_MIB ->
                System.out.printf(
                        "finished %s with %s blocks%n",
                        run.taskId(), Arrays.stream(held).distinct().count());
            case FILL_HEAP -> fill(new ArrayList<>());
            case LEAK -> fill(leaked);
            case LEAK_DIRECT_BUFFERS ->
                IntStream.range(0, 10_000).forEach(i -> leakedBuffers.add(ByteBuffer.allocateDirect(1 << 20)));
            case USE_DIRECT_BUFFER -> System.out.println(ByteBuffer.allocateDirect(2 << 20));
            case OVERSIZE_ARRAY -> System.out.println(new long[1 << 28].length);
            case KEEP_HEAP_NEARLY_FULL -> keepHeapNearlyFull();
            case BACKTRACK -> System.out.println(Pattern.matches("(.*a){25}", "a".repeat(100) + "!"));
            case COMPLETE_AND_FILL_HEAP -> {
                try (Connection connection = pool.getConnection()) {
                    connection.setAutoCommit(false);
                    run.within(connection).complete();
                    connection.commit();
                }
                fill(new ArrayList<>());
            }
            case CALL_EXIT -> System.exit(7);
            case CALL_EXIT_ELSEWHERE ->
                CompletableFuture.runAsync(() -> System.exit(7)).get();
            case KILL_9 -> {
                new ProcessBuilder(
                                "sh", "-c", "kill -9 " + ProcessHandle.current().pid())
                        .start();
                Thread.sleep(60_000);
            }
        }
    }

    /** Goes on until it is told to stop. */
    private static void keepHeapNearlyFull() throws InterruptedException {
        Runtime heap = Runtime.getRuntime();
        List<byte[]> blocks = new ArrayList<>();
        for (int round = 0; round < 1000; round++) {
            System.gc();
            while (heap.totalMemory() - heap.freeMemory() < 0.93 * heap.maxMemory()) {
                blocks.add(new byte[32 * 1024]);
            }
            Thread.sleep(200);
        }
        System.out.println(blocks.size());
    }

    private static void fill(List<long[]> blocks) {
        while (blocks.size() < 1_000_000) {
            blocks.add(new long[32 * 1024]);
        }
    }
}
