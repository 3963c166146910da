package dev.cordon.console.cli.admin;

import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.postgres.PostgresQueue;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "migrate", description = "Install or upgrade the schema. No other command does.")
public final class MigrateCommand implements Callable<Integer> {
    private final RootCommand root;

    @Option(names = "--sql", description = "Print the SQL that installs it instead. It needs no database.")
    private boolean sql;

    public MigrateCommand(RootCommand root) {
        this.root = root;
    }

    @Override
    public Integer call() {
        if (sql) {
            String script = PostgresQueue.installSql(root.schema());
            root.report(Map.of("sql", script), () -> root.terminal.out().print(script));
        } else {
            root.queueBuilder().migrate(true).build().close();
            root.reportMessage("Schema \"%s\" in %s is up to date."
                    .formatted(root.schema(), root.url().location()));
        }
        return ExitStatus.OK;
    }
}
