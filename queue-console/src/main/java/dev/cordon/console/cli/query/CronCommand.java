package dev.cordon.console.cli.query;

import dev.cordon.console.cli.output.TextTable;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.LimitOption;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.query.CronPreview;
import dev.cordon.console.text.Formats;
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
public final class CronCommand implements Callable<Integer> {
    private final RootCommand root;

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
    private LimitOption limit = new LimitOption(5, 1000);

    public CronCommand(RootCommand root) {
        this.root = root;
    }

    @Override
    public Integer call() {
        List<ZonedDateTime> times = CronPreview.times(expression, zone, after, limit.rows());
        root.report(
                times,
                () -> new TextTable<>(times)
                        .text("IN " + zone, CronPreview::formatLocal)
                        .text("THAT IS", time -> Formats.relative(time.toInstant(), Instant.now()))
                        .print(root.terminal, 0));
        return ExitStatus.OK;
    }
}
