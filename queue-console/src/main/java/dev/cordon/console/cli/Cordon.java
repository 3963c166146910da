package dev.cordon.console.cli;

import dev.cordon.StoreException;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.console.desk.NotFound;
import dev.cordon.console.desk.Pausable;
import dev.cordon.console.desk.PayloadReader;
import dev.cordon.console.desk.Typed;
import dev.cordon.postgres.PostgresQueue;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The options that all commands share, and how failures become messages and exit codes. */
@Command(
        name = "cordon",
        description = "Looks into a Cordon queue, and changes it. Begin with: cordon doctor",
        synopsisSubcommandLabel = "COMMAND",
        versionProvider = Version.class,
        footer =
                "%nExits with 0 if all is well, 1 if it finds trouble or nothing to act on, and 2 if it cannot look or the input is bad.")
final class Cordon {
    static final int OK = 0;
    static final int TROUBLE = 1;
    static final int ERROR = 2;

    final Terminal terminal;
    final Map<String, String> environment;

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

    private Cordon(Terminal terminal, Map<String, String> environment) {
        this.terminal = terminal;
        this.environment = environment;
    }

    static int run(Terminal terminal, Map<String, String> environment, String... arguments) {
        Cordon cordon = new Cordon(terminal, environment);
        if (Stream.of(arguments).anyMatch(argument -> argument.indexOf('\uFFFD') >= 0)) {
            cordon.complain("Java could not decode an argument in this locale. Set LC_ALL=C.UTF-8.");
            return ERROR;
        }
        CommandLine line = new CommandLine(cordon);
        List.of(
                        new Doctor(cordon),
                        new Status(cordon),
                        new ListTasks(cordon),
                        new ShowTask(cordon),
                        new ListDeaths(cordon),
                        new ListWorkers(cordon),
                        new ListSchedules(cordon),
                        new ListBatches(cordon),
                        new Change.Retry(cordon),
                        new Change.Release(cordon),
                        new Change.Postpone(cordon),
                        new Change.Cancel(cordon),
                        new Change.Delete(cordon),
                        new Errand.Pause(cordon),
                        new Errand.Resume(cordon),
                        new Errand.ReleaseKind(cordon),
                        new Errand.TriggerSchedule(cordon),
                        new Errand.DeleteSchedule(cordon),
                        new CancelBatch(cordon),
                        new Errand.DeleteBatch(cordon),
                        new Enqueue(cordon),
                        new Cron(cordon),
                        new Migrate(cordon),
                        new Serve(cordon))
                .forEach(line::addSubcommand);
        convert(line, Long.class, Typed::id);
        convert(line, Duration.class, Typed::duration);
        convert(line, Instant.class, Typed::instant);
        convert(line, ZoneId.class, Typed::zone);
        convertChoice(line, TaskState.class);
        convertChoice(line, TaskSelection.Order.class);
        convertChoice(line, Pausable.class);
        convertChoice(line, PayloadReader.ArrayMode.class);
        try {
            return line.setOut(terminal.out())
                    .setErr(terminal.err())
                    .setExpandAtFiles(false)
                    .setUsageHelpWidth(100)
                    .setParameterExceptionHandler((failure, unused) -> cordon.misused(failure))
                    .setExecutionExceptionHandler((failure, command, parsed) -> cordon.failed(failure))
                    .execute(withHelp(List.of(arguments)));
        } finally {
            terminal.flush();
        }
    }

    /** Reads an empty line, and {@code help [COMMAND]}, as {@code --help}. */
    private static String[] withHelp(List<String> arguments) {
        boolean asks = arguments.isEmpty() || arguments.get(0).equals("help");
        return (asks ? Stream.concat(arguments.stream().skip(1), Stream.of("--help")) : arguments.stream())
                .toArray(String[]::new);
    }

    private static <E extends Enum<E>> void convertChoice(CommandLine line, Class<E> type) {
        convert(line, type, text -> Typed.choice(type, text));
    }

    private static <T> void convert(CommandLine line, Class<T> type, Function<String, T> parse) {
        line.registerConverter(type, text -> {
            try {
                return parse.apply(text);
            } catch (IllegalArgumentException e) {
                throw new CommandLine.TypeConversionException(e.getMessage());
            }
        });
    }

    DatabaseUrl url() {
        return DatabaseUrl.parse(
                setting(url, "CORDON_URL")
                        .orElseThrow(
                                () -> new IllegalArgumentException(
                                        "Name the database with --url or CORDON_URL, as in postgres://user@host:5432/database")),
                environment.get("PGPASSWORD"));
    }

    String schema() {
        return setting(schema, "CORDON_SCHEMA").orElse("cordon");
    }

    /** It only checks the schema: looking never installs or changes one. */
    PostgresQueue.Builder builder() {
        return PostgresQueue.builder(url().jdbc()).schema(schema()).migrate(false);
    }

    /** Prints the data as JSON if that was asked for, and otherwise in words. */
    void report(Object data, Runnable inWords) {
        if (json) {
            terminal.out().println(Json.write(data));
        } else {
            inWords.run();
        }
    }

    private Optional<String> setting(@Nullable String option, String variable) {
        return Optional.ofNullable(option == null ? environment.get(variable) : option)
                .map(String::strip)
                .filter(value -> !value.isEmpty());
    }

    private int misused(ParameterException failure) {
        if (failure instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            // The first alone, since the next may be the value of a mistyped option for a password.
            complain("This argument is not understood: "
                    + unmatched.getUnmatched().get(0));
            unmatched.getSuggestions().stream().limit(1).forEach(guess -> terminal.warn("Did you mean " + guess + "?"));
        } else {
            complain(failure.getMessage());
        }
        terminal.warn("See: " + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help");
        return ERROR;
    }

    private int failed(Exception failure) {
        boolean foreseen = failure instanceof NotFound
                || failure instanceof IllegalArgumentException
                || failure instanceof StoreException;
        // The library's remedy for an old schema is one for programmers.
        complain(
                foreseen
                        ? String.valueOf(failure.getMessage())
                                .replaceFirst(" Run \\S+\\.sql.*", " Check --url and --schema, or run: cordon migrate")
                        : failure.toString());
        return failure instanceof NotFound ? TROUBLE : ERROR;
    }

    private void complain(@Nullable String message) {
        terminal.warn("cordon: " + DatabaseUrl.withoutPasswords(String.valueOf(message)));
    }
}
