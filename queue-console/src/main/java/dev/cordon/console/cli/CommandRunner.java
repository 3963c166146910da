package dev.cordon.console.cli;

import dev.cordon.StoreException;
import dev.cordon.TaskSelection;
import dev.cordon.TaskState;
import dev.cordon.console.cli.admin.AdminCommand;
import dev.cordon.console.cli.admin.CancelBatchCommand;
import dev.cordon.console.cli.admin.EnqueueCommand;
import dev.cordon.console.cli.admin.MigrateCommand;
import dev.cordon.console.cli.admin.SignalCommand;
import dev.cordon.console.cli.admin.TaskActionCommand;
import dev.cordon.console.cli.output.Terminal;
import dev.cordon.console.cli.query.CronCommand;
import dev.cordon.console.cli.query.DoctorCommand;
import dev.cordon.console.cli.query.ErrorsCommand;
import dev.cordon.console.cli.query.ListBatchesCommand;
import dev.cordon.console.cli.query.ListDeathsCommand;
import dev.cordon.console.cli.query.ListKindsCommand;
import dev.cordon.console.cli.query.ListSchedulesCommand;
import dev.cordon.console.cli.query.ListTasksCommand;
import dev.cordon.console.cli.query.ListWorkersCommand;
import dev.cordon.console.cli.query.ShowKindCommand;
import dev.cordon.console.cli.query.ShowTaskCommand;
import dev.cordon.console.cli.query.StatusCommand;
import dev.cordon.console.cli.shared.DatabaseUrl;
import dev.cordon.console.cli.shared.ExitStatus;
import dev.cordon.console.cli.shared.RootCommand;
import dev.cordon.console.operations.admin.Pausable;
import dev.cordon.console.operations.admin.SignalRefusedException;
import dev.cordon.console.operations.enqueue.PayloadReader;
import dev.cordon.console.operations.query.NotFoundException;
import dev.cordon.console.text.InputParser;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Parses the arguments, runs the command that they name, and turns failures into messages and exit codes. */
final class CommandRunner {
    private CommandRunner() {}

    static int run(Terminal terminal, Map<String, String> environment, String... arguments) {
        RootCommand root = new RootCommand(terminal, environment);
        if (Stream.of(arguments).anyMatch(argument -> argument.indexOf('\uFFFD') >= 0)) {
            printError(terminal, "Java could not decode an argument in this locale. Set LC_ALL=C.UTF-8.");
            return ExitStatus.ERROR;
        }
        CommandLine commandLine = new CommandLine(root);
        List.of(
                        new DoctorCommand(root),
                        new StatusCommand(root),
                        new ListTasksCommand(root),
                        new ShowTaskCommand(root),
                        new ErrorsCommand(root),
                        new ListKindsCommand(root),
                        new ShowKindCommand(root),
                        new ListDeathsCommand(root),
                        new ListWorkersCommand(root),
                        new ListSchedulesCommand(root),
                        new ListBatchesCommand(root),
                        new TaskActionCommand.Retry(root),
                        new TaskActionCommand.Release(root),
                        new TaskActionCommand.Postpone(root),
                        new TaskActionCommand.Cancel(root),
                        new TaskActionCommand.Delete(root),
                        new AdminCommand.Pause(root),
                        new AdminCommand.Resume(root),
                        new AdminCommand.ReleaseKind(root),
                        new AdminCommand.TriggerSchedule(root),
                        new AdminCommand.DeleteSchedule(root),
                        new CancelBatchCommand(root),
                        new AdminCommand.DeleteBatch(root),
                        new EnqueueCommand(root),
                        new SignalCommand(root),
                        new CronCommand(root),
                        new MigrateCommand(root),
                        new DashboardCommand(root))
                .forEach(commandLine::addSubcommand);
        convert(commandLine, Long.class, InputParser::id);
        convert(commandLine, Duration.class, InputParser::duration);
        convert(commandLine, Instant.class, InputParser::instant);
        convert(commandLine, ZoneId.class, InputParser::zone);
        convertChoice(commandLine, TaskState.class);
        convertChoice(commandLine, TaskSelection.Order.class);
        convertChoice(commandLine, Pausable.class);
        convertChoice(commandLine, PayloadReader.ArrayMode.class);
        try {
            return commandLine
                    .setOut(terminal.out())
                    .setErr(terminal.err())
                    .setExpandAtFiles(false)
                    .setUsageHelpWidth(100)
                    .setParameterExceptionHandler((failure, unused) -> reportUsageError(terminal, failure))
                    .setExecutionExceptionHandler((failure, command, parsed) -> reportFailure(terminal, failure))
                    .execute(withHelp(List.of(arguments)));
        } finally {
            terminal.flush();
        }
    }

    /** Treats no arguments, and {@code help [COMMAND]}, as {@code --help}. */
    private static String[] withHelp(List<String> arguments) {
        boolean wantsHelp = arguments.isEmpty() || arguments.get(0).equals("help");
        return (wantsHelp ? Stream.concat(arguments.stream().skip(1), Stream.of("--help")) : arguments.stream())
                .toArray(String[]::new);
    }

    private static <E extends Enum<E>> void convertChoice(CommandLine commandLine, Class<E> type) {
        convert(commandLine, type, text -> InputParser.choice(type, text));
    }

    private static <T> void convert(CommandLine commandLine, Class<T> type, Function<String, T> parse) {
        commandLine.registerConverter(type, text -> {
            try {
                return parse.apply(text);
            } catch (IllegalArgumentException e) {
                throw new CommandLine.TypeConversionException(e.getMessage());
            }
        });
    }

    private static int reportUsageError(Terminal terminal, ParameterException failure) {
        if (failure instanceof UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            // Print only the first, since the next may be the value of a mistyped option for a password.
            printError(
                    terminal,
                    "This argument is not understood: "
                            + unmatched.getUnmatched().get(0));
            unmatched.getSuggestions().stream().limit(1).forEach(guess -> terminal.warn("Did you mean " + guess + "?"));
        } else {
            printError(terminal, failure.getMessage());
        }
        terminal.warn("See: " + failure.getCommandLine().getCommandSpec().qualifiedName() + " --help");
        return ExitStatus.ERROR;
    }

    private static int reportFailure(Terminal terminal, Exception failure) {
        boolean expected = failure instanceof NotFoundException
                || failure instanceof IllegalArgumentException
                || failure instanceof StoreException;
        // For an old schema, the library advises running an SQL file. Advise the command instead.
        printError(
                terminal,
                expected
                        ? String.valueOf(failure.getMessage())
                                .replaceFirst(" Run \\S+\\.sql.*", " Check --url and --schema, or run: cordon migrate")
                        : failure.toString());
        return failure instanceof NotFoundException || failure instanceof SignalRefusedException
                ? ExitStatus.PROBLEM
                : ExitStatus.ERROR;
    }

    private static void printError(Terminal terminal, @Nullable String message) {
        terminal.warn("cordon: " + DatabaseUrl.withoutPasswords(String.valueOf(message)));
    }
}
