package dev.cordon.console.cli;

import dev.cordon.postgres.PostgresQueue;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(name = "migrate", description = "Install or upgrade the schema. No other command does.")
final class Migrate implements Callable<Integer> {
    private final Cordon cordon;

    @Option(names = "--sql", description = "Print the SQL that installs it instead. It needs no database.")
    private boolean sql;

    Migrate(Cordon cordon) {
        this.cordon = cordon;
    }

    @Override
    public Integer call() {
        if (sql) {
            String script = PostgresQueue.installSql(cordon.schema());
            cordon.report(Map.of("sql", script), () -> cordon.terminal.out().print(script));
        } else {
            cordon.builder().migrate(true).build().close();
            String outcome = "Schema \"%s\" in %s is up to date."
                    .formatted(cordon.schema(), cordon.url().place());
            cordon.report(Map.of("message", outcome), () -> cordon.terminal.say(outcome));
        }
        return Cordon.OK;
    }
}
