package dev.cordon.console.cli.shared;

import dev.cordon.console.cli.output.JsonOutput;
import dev.cordon.console.cli.output.Terminal;
import dev.cordon.postgres.PostgresQueue;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The top-level {@code cordon} command, which has the options that every subcommand accepts. */
@Command(
        name = "cordon",
        description = "Inspects and changes a Cordon queue. Begin with: cordon doctor",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = JarVersion.class,
        footer =
                "%nExits with 0 if all is well, 1 if it finds trouble or nothing to act on, and 2 if it cannot read the queue or the input is bad.")
public final class RootCommand {
    public final Terminal terminal;
    public final Map<String, String> environment;

    @Option(
            names = "--url",
            scope = ScopeType.INHERIT,
            paramLabel = "URL",
            description = "The database, as a JDBC or postgres:// URL. Default: CORDON_URL")
    private @Nullable String url;

    @Option(
            names = "--schema",
            scope = ScopeType.INHERIT,
            paramLabel = "NAME",
            description = "Default: CORDON_SCHEMA, or cordon")
    private @Nullable String schema;

    @Option(names = "--json", scope = ScopeType.INHERIT, description = "Print JSON, for scripts.")
    private boolean json;

    @Option(
            names = {"-h", "--help"},
            scope = ScopeType.INHERIT,
            usageHelp = true,
            description = "Show this help.")
    boolean help;

    @Option(names = "--version", versionHelp = true, description = "Show the version.")
    boolean version;

    public RootCommand(Terminal terminal, Map<String, String> environment) {
        this.terminal = terminal;
        this.environment = environment;
    }

    public DatabaseUrl url() {
        return DatabaseUrl.parse(
                setting(url, "CORDON_URL")
                        .orElseThrow(
                                () -> new IllegalArgumentException(
                                        "Name the database with --url or CORDON_URL, as in postgres://user@host:5432/database")),
                environment.get("PGPASSWORD"));
    }

    public String schema() {
        return setting(schema, "CORDON_SCHEMA").orElse("cordon");
    }

    /** Returns a builder that checks the schema, but does not install or upgrade it. */
    public PostgresQueue.Builder queueBuilder() {
        return PostgresQueue.builder(url().jdbc()).schema(schema()).migrate(false);
    }

    /** Prints the data as JSON if {@code --json} was given, and otherwise runs {@code printText}. */
    public void report(Object data, Runnable printText) {
        if (json) {
            JsonOutput.print(data, terminal.out());
        } else {
            printText.run();
        }
    }

    /** Prints a message, which in JSON is the field {@code message}. */
    public void reportMessage(String message) {
        report(Map.of("message", message), () -> terminal.println(message));
    }

    private Optional<String> setting(@Nullable String option, String variable) {
        return Optional.ofNullable(option == null ? environment.get(variable) : option)
                .map(String::strip)
                .filter(value -> !value.isEmpty());
    }
}
