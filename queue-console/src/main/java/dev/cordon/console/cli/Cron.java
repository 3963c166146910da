package dev.cordon.console.cli;

import dev.cordon.console.desk.CronPreview;
import dev.cordon.console.desk.Words;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "cron", description = "Preview the next times of a cron expression. It needs no database.")
final class Cron implements Callable<Integer> {
    private final Cordon cordon;

    @Parameters(paramLabel = "EXPRESSION", description = "In quotes, such as \"30 2 * * MON-FRI\".")
    private String expression = "";

    @Option(
            names = {"-z", "--zone"},
            paramLabel = "ZONE",
            description = "Default: UTC")
    private ZoneId zone = ZoneId.of("UTC");

    @Option(names = "--after", paramLabel = "TIME", description = "Default: now")
    private Instant after = Instant.now();

    @Mixin
    private Limit limit = new Limit(5, 1000);

    Cron(Cordon cordon) {
        this.cordon = cordon;
    }

    @Override
    public Integer call() {
        List<ZonedDateTime> times = CronPreview.times(expression, zone, after, limit.rows());
        cordon.report(
                times,
                () -> new Table<>(times)
                        .text("IN " + zone, CronPreview::local)
                        .text("THAT IS", time -> Words.relative(time.toInstant(), Instant.now()))
                        .print(cordon.terminal, 0));
        return Cordon.OK;
    }
}
