package dev.cordon.console.cli.admin;

import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.postgres.PostgresQueue;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "migrate", description = "Install or upgrade the schema. No other command does.")
public final class MigrateCommand implements Callable<Integer> {
    private final RootCommand root;

    @Option(names = "--sql", description = "Print the SQL instead. It needs no database.")
    private boolean sql;

    @Option(
            names = "--from",
            paramLabel = "N",
            description = "With --sql: the version that the schema has. By default 0, which is not installed.")
    private @Nullable Integer from;

    @Option(names = "--to", paramLabel = "M", description = "With --sql: the version to reach. By default the newest.")
    private @Nullable Integer to;

    public MigrateCommand(RootCommand root) {
        this.root = root;
    }

    @Override
    public Integer call() {
        if (sql) {
            int installed = from == null ? 0 : from;
            String script = to == null
                    ? PostgresQueue.upgradeSql(root.schema(), installed)
                    : PostgresQueue.upgradeSql(root.schema(), installed, to);
            root.report(Map.of("sql", script), () -> root.terminal.out().print(script));
        } else if (from != null || to != null) {
            throw new IllegalArgumentException(
                    "--from and --to only choose the SQL to print. Add --sql, or leave them out to migrate to the newest version.");
        } else {
            root.queueBuilder().migrate(true).build().close();
            root.reportMessage("Schema \"%s\" in %s is up to date."
                    .formatted(root.schema(), root.url().location()));
        }
        return ExitStatus.OK;
    }
}
