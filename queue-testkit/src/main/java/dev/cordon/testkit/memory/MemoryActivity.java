package dev.cordon.testkit.memory;

import dev.cordon.KindActivity;
import dev.cordon.spi.worker.ReportedSuccesses;
import dev.cordon.spi.worker.RunCounts;
import dev.cordon.testkit.memory.table.MemoryTables;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/** Sums the activity that workers have reported. */
record MemoryActivity(MemoryTables tables) {
    KindActivity read(String kind, Duration window) {
        Instant since = tables.now().minus(window);
        RunCounts sums = new RunCounts();
        tables.activity.stream()
                .filter(row -> row.lastAt().isAfter(since) && !row.lastAt().isAfter(tables.now()))
                .flatMap(row -> Stream.ofNullable(row.kinds().get(kind)))
                .forEach(sums::add);
        return sums.activity(window);
    }

    /** The successes of the kinds that keep no history. */
    List<ReportedSuccesses> successesWithoutHistory() {
        return tables.activity.stream()
                .map(row -> new ReportedSuccesses(
                        row.firstAt(),
                        row.lastAt(),
                        row.kinds().entrySet().stream()
                                .filter(kind -> tables.keepsNoHistory(kind.getKey()))
                                .mapToLong(kind -> kind.getValue().count(RunCounts.Ending.SUCCEEDED))
                                .sum()))
                .toList();
    }
}
